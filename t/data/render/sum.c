// The lines that profile.tsv names.
double s = 0;
for (size_t i = 0; i < n; i++)
	s +=   a[i];

void scan(const char *p) {
    while (*p++ != '<') ;
}
puts(line);
