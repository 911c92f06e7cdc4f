/* Which rows of src/ir/table.h have had a kernel launched, in this process or in the tests that it forks. A program
 * that uses this is linked with --wrap for fpi_plain_kernel and fpi_loop_source. */
#ifndef FPA_TEST_LAUNCHED_H
#define FPA_TEST_LAUNCHED_H

/* Each row of the table belongs to one part, by its own attributes. */
enum table_part { FLOAT_ROWS, FUNCTION_ROWS, INTEGER_ROWS, COMPLEX_ROWS, TABLE_PARTS };

/* Call it before the tests are forked. */
void watch_launches(void);

/* Fails, and names them, if rows of this part have a kernel that has not been launched. */
void expect_all_launched(enum table_part part);

#endif
