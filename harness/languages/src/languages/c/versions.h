/* The first lines of each file that has many versions. `host.c` or `versions.c` defines these. */
extern __thread int viva_version;
extern __thread long viva_steps;
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((noreturn)) void viva_out_of_steps(void);
