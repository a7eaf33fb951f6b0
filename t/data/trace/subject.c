/* Things for trace to follow and to leave alone. usage: subject WHAT */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile unsigned long sink;
static volatile sig_atomic_t handled;
static cpu_set_t cpus;
static char buffer[1 << 22];

/* Single steps add to the CPU time, so work is counted and not timed. */
APART void spin(long n)
{
    unsigned long x = sink;

    while (n-- > 0)
        x = x * x + 3;
    sink = x;
}

static void *spin_with_signals_blocked(void *unused)
{
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    spin(30000000);
    pthread_sigmask(SIG_BLOCK, NULL, &all);
    printf("blocked %d\n", sigismember(&all, SIGTRAP));
    return unused;
}

static void run_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, spin_with_signals_blocked, NULL);
    pthread_join(thread, NULL);
}

/* imul %rax, %rax; dec %rdi; jne; ret */
static void run_generated(void)
{
    static const unsigned char code[] = {0x48, 0x0f, 0xaf, 0xc0, 0x48,
                                         0xff, 0xcf, 0x75, 0xf7, 0xc3};
    void *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void (*function)(long);

    memcpy(page, code, sizeof code);
    memcpy((void *)&function, (void *)&page, sizeof page);
    function(30000000);
}

/* Each of these would show if a stop cut it short. */
static void run_system_calls(void)
{
    struct epoll_event event;
    const int poller = epoll_create1(0);
    FILE *zero = fopen("/dev/zero", "r");
    int faults = 0;

    for (int i = 0; i < 20; i++) {
        faults += read(fileno(zero), buffer, sizeof buffer) != sizeof buffer;
        faults += write(STDOUT_FILENO, buffer, sizeof buffer) != sizeof buffer;
    }
    for (int i = 0; i < 100; i++) {
        if (i % 10 == 0 && fork() == 0) /* its SIGCHLD is ignored */
            _exit(0);
        faults += epoll_wait(poller, &event, 1, 1) != 0;
    }
    fclose(zero);
    exit(faults != 0);
}

static void handle(int signal)
{
    handled += signal == SIGTRAP ? 100 : 1;
}

/* Returns how much a single step would have changed. */
APART int awkward(void)
{
    cpu_set_t later;
    unsigned long flags = 0;
    char *to = buffer;
    size_t count = sizeof buffer;

    raise(SIGUSR1);
#ifdef __x86_64__
    __asm__ volatile("int3; sub $128, %%rsp; pushf; mov (%%rsp), %0; popf; add $128, %%rsp"
                     : "=r"(flags)
                     :
                     : "cc");
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(1) : "memory");
#endif
    sched_getaffinity(0, sizeof later, &later);
    return (int)(flags >> 8 & 1) + !CPU_EQUAL(&cpus, &later) + (buffer[sizeof buffer - 1] != 1);
}

static void run_awkward(void)
{
    sched_getaffinity(0, sizeof cpus, &cpus);

    signal(SIGUSR1, handle);
    signal(SIGTRAP, handle);

    const int changes = awkward();

    printf("changes %d, handled %d\n", changes, handled);
}

APART long recurse(long n)
{
    if (n < 2)
        return (long)sink;
    sink = (unsigned long)(recurse(n - 1) + recurse(n - 2));
    return n;
}

/* Says that it has begun, and goes on until a file appears. */
static void run_until_told(void)
{
    fclose(fopen("begun", "w"));
    while (access("stop", F_OK) != 0)
        spin(1000000);
    fclose(fopen("ended", "w"));
}

int main(int argc, char *argv[])
{
    const char *what = argc > 1 ? argv[1] : "";

    if (strcmp(what, "thread") == 0)
        run_thread();
    else if (strcmp(what, "generated") == 0)
        run_generated();
    else if (strcmp(what, "calls") == 0)
        run_system_calls();
    else if (strcmp(what, "awkward") == 0)
        run_awkward();
    else if (strcmp(what, "recurse") == 0)
        recurse(35);
    else if (strcmp(what, "until-told") == 0)
        run_until_told();
    else
        spin(strtol(what, NULL, 10));
    return 0;
}
