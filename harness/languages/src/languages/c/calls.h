/* What the code that viva adds to a C or C++ program uses of `calls.c`. It comes after the
 * student's code, so it includes no header, and names no parameter that could be a macro. */

long viva_count(void);
long long viva_whole(void);
double viva_real(void);
char *viva_text(void);
char viva_letter(void);
void viva_copy_text(char *, long);
int viva_take_nothing(void);
void *viva_array(long, long);
void viva_check_row(long, long);
void **viva_variable(void);
void viva_keep(void *);
void viva_hold(const void *);

void viva_report(const char *);
void viva_put_word(const char *, long);
void viva_put_whole(long long);
void viva_put_unsigned(unsigned long long);
void viva_put_real(double, int);
void viva_put_text(char, const char *, long);
void viva_stop_if_variable(void);
