librett_add_test(planner SOURCES numbers.c ranking.c shape.c submit.c suite.c)
