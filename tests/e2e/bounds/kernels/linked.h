/* An embedded header, for linked_main.cl and linked_library.cl. */
global int *row(global int *matrix, int index);
void fill(local int *values, int count);
kernel void mark(global int *cells, int index);
