/* Starting clusters from the I/O program, whose part the user's process plays. For the emulator,
   an executable is the cluster's source built as a shared object for the host. */
#ifndef ACC2MNCL_MPPA_POWER_H
#define ACC2MNCL_MPPA_POWER_H

#pragma GCC visibility push(default)

enum { MPPA_POWER_SHUFFLING_DISABLED, MPPA_POWER_SHUFFLING_ENABLED };

/* `argv` may be null; its first word is an argument, not the program's name. */
int mppa_power_base_spawn(int cluster, const char *executable, const char **argv, const char **envp,
                          int shuffling);
int mppa_power_base_waitpid(int cluster, int *status, int options);

/* Ours: chooses the chip, before the server is set up. The default is Coolidge. */
typedef enum { ACC2MNCL_COOLIDGE, ACC2MNCL_BOSTAN } acc2mncl_mppa_chip;
void acc2mncl_emulate_mppa(acc2mncl_mppa_chip chip);

#pragma GCC visibility pop
#endif
