#include <math.h>
void vdiv(double *restrict c, const double *a, const double *b, long n)
{
    for (long i = 0; i < n; i++)
        c[i] = a[i] / b[i];
}
void vsqrt(double *restrict c, const double *a, long n)
{
    for (long i = 0; i < n; i++)
        c[i] = sqrt(a[i]);
}
double sum(const double *a, long n)
{
    double s = 0;
    for (long i = 0; i < n; i++)
        s += a[i];
    return s;
}
