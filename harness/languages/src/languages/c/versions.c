
/* The last lines of a main file that has many versions and runs as an ordinary process. They come
 * after the student's code, so they include no header and give the library's functions new names. */

#define VIVA_QUOTE(text) #text
#define VIVA_SYMBOL(prefix, name) __asm__(VIVA_QUOTE(prefix) name)
extern char *viva_getenv(const char *) VIVA_SYMBOL(__USER_LABEL_PREFIX__, "getenv");
extern long viva_atol(const char *) VIVA_SYMBOL(__USER_LABEL_PREFIX__, "atol");
extern void viva_exit(int) VIVA_SYMBOL(__USER_LABEL_PREFIX__, "_Exit") __attribute__((noreturn));

__thread int viva_version;
__thread long viva_steps = 3000000;

/* This status is `hosts::OUT_OF_STEPS`. */
void viva_out_of_steps(void) { viva_exit(117); }

__attribute__((constructor(101))) static void viva_choose_version(void) {
    viva_version = (int)viva_atol(viva_getenv("VIVA_VERSION"));
}
