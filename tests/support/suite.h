/* What every test program shares. */
#ifndef RETT_TESTS_SUPPORT_SUITE_H
#define RETT_TESTS_SUPPORT_SUITE_H

#include <check.h>

/* Each program defines this; the common main runs it. */
Suite *test_suite(void);

#endif
