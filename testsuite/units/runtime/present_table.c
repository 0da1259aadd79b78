/* The present table, through the OpenACC API and the calls that stand in for directives. */
#include <acc2mncl_kernel.h>
#include <openacc.h>

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <pthread.h>

enum { N = 64 };

extern const acc2mncl_target acc2mncl_cpu_target;
static const acc2mncl_unit unit = {&acc2mncl_cpu_target, "cpu", false};
static int cells[N];

static acc2mncl_scope *begin(int lifetime) {
  return acc2mncl_begin(&unit, "prog.c", 7, lifetime, true);
}

static void add_cells(acc2mncl_scope *scope, int action, long lower, long length) {
  acc2mncl_data(scope, action, "cells", cells, NULL, sizeof(int), 1,
                &(acc2mncl_section){lower, length, sizeof(int), false});
}

static void run_directive(int lifetime, int action, long lower, long length) {
  acc2mncl_scope *scope = begin(lifetime);
  add_cells(scope, action, lower, length);
  acc2mncl_apply(scope);
  acc2mncl_end(&scope);
}

static int on_device(int *cell) {
  int value;
  acc_memcpy_from_device(&value, acc_deviceptr(cell), sizeof value);
  return value;
}

static void set_on_device(int *cell, int value) {
  acc_memcpy_to_device(acc_deviceptr(cell), &value, sizeof value);
}

static size_t free_memory(void) {
  return acc_get_property(0, acc_device_not_host, acc_property_free_memory);
}

Test(present_table, data_leaves_when_both_counts_reach_zero) {
  size_t before = free_memory();
  acc_copyin(cells, sizeof cells);
  acc2mncl_scope *scope = begin(ACC2MNCL_STRUCTURED);
  add_cells(scope, ACC2MNCL_COPY, 0, N);
  acc2mncl_apply(scope);
  set_on_device(&cells[3], 9);
  acc_copyout(cells, sizeof cells);
  cr_assert(acc_is_present(cells, sizeof cells));
  cr_assert_eq(cells[3], 0);
  acc2mncl_end(&scope);
  cr_assert_eq(cells[3], 9);
  cr_assert_eq(free_memory(), before);
}

Test(present_table, finalize_drops_every_dynamic_count) {
  acc_create(cells, sizeof cells);
  acc_create(cells + 8, sizeof(int));
  acc_delete_finalize(cells, sizeof cells);
  cr_assert_not(acc_is_present(cells, 1));
}

Test(present_table, clauses_of_one_directive_act_together) {
  cells[2] = 5;
  acc2mncl_scope *scope = begin(ACC2MNCL_STRUCTURED);
  add_cells(scope, ACC2MNCL_PRESENT, 4, 4);
  add_cells(scope, ACC2MNCL_COPYOUT, 8, 16);
  add_cells(scope, ACC2MNCL_COPYIN, 0, 12);
  acc2mncl_apply(scope);
  cr_assert_eq(on_device(&cells[2]), 5);
  set_on_device(&cells[2], 6);
  set_on_device(&cells[20], 7);
  acc2mncl_end(&scope);
  cr_assert(cells[2] == 5 && cells[20] == 7);
}

Test(present_table, an_update_with_gaps_leaves_them_alone) {
  acc_copyin(cells, sizeof cells);
  for (int i = 0; i < N; i++)
    cells[i] = 1;
  acc2mncl_scope *scope = begin(ACC2MNCL_IMMEDIATE);
  acc2mncl_data(scope, ACC2MNCL_UPDATE_SELF, "cells", cells, NULL, sizeof(int), 2,
                (acc2mncl_section[]){{1, 2, 8 * sizeof(int), false}, {3, 2, sizeof(int), false}});
  acc2mncl_apply(scope);
  acc2mncl_end(&scope);
  for (int i = 0; i < N; i++)
    cr_assert_eq(cells[i], i != 11 && i != 12 && i != 19 && i != 20);
}

Test(present_table, each_side_keeps_its_own_attached_pointer) {
  struct {
    int *pointer, count;
  } holder = {cells, 1}, seen;
  acc_copyin(cells, sizeof cells);
  void *copy = acc_copyin(&holder, sizeof holder);
  acc_attach((void **)&holder.pointer);
  acc_update_device(&holder, sizeof holder);
  acc_update_self(&holder, sizeof holder);
  acc_memcpy_from_device(&seen, copy, sizeof seen);
  cr_assert(seen.pointer == acc_deviceptr(cells) && holder.pointer == cells);
  acc_detach((void **)&holder.pointer);
  acc_memcpy_from_device(&seen, copy, sizeof seen);
  cr_assert_eq(seen.pointer, cells);
}

Test(present_table, scattered_rows_are_evenly_spaced_on_the_device) {
  int *rows[] = {NULL, cells + 40, cells, cells + 17};
  cells[19] = 4;
  acc2mncl_scope *scope = begin(ACC2MNCL_STRUCTURED);
  acc2mncl_data(scope, ACC2MNCL_COPY, "rows", rows, NULL, sizeof(int), 2,
                (acc2mncl_section[]){{1, 3, sizeof(int *), true}, {0, 5, sizeof(int), false}});
  acc2mncl_apply(scope);
  cr_assert_eq(acc2mncl_row_pitch(scope, rows), 5 * sizeof(int));
  int(*array)[5] = acc2mncl_first_row(scope, rows);
  cr_assert_eq(acc_hostptr(&array[3][2]), &cells[19]);
  cr_assert_eq(on_device(&cells[19]), 4);
  acc2mncl_end(&scope);
  cr_assert_eq(rows[1], cells + 40);
}

Test(present_table, mapped_user_memory_outlives_exit_data) {
  int *memory = acc_malloc(sizeof cells);
  acc_map_data(cells, memory, sizeof cells);
  acc_delete(cells, sizeof cells);
  cr_assert_eq(acc_deviceptr(cells + 2), memory + 2);
  acc_unmap_data(cells);
  cr_assert_null(acc_deviceptr(cells));
  acc_free(memory);
}

Test(present_table, the_host_device_shares_memory) {
  acc_set_device_type(acc_device_host);
  cr_assert_eq(acc_copyin(cells, sizeof cells), cells);
  acc_set_device_type(acc_device_default);
  cr_assert_not(acc_is_present(cells, sizeof cells));
}

static void *map_repeatedly(void *cell) {
  for (int round = 0; round < 2000; round++) {
    acc_copyin(cell, sizeof(int));
    set_on_device(cell, on_device(cell) + 1);
    acc_copyout(cell, sizeof(int));
  }
  return NULL;
}

Test(present_table, host_threads_can_share_it) {
  pthread_t threads[4];
  for (int t = 0; t < 4; t++)
    pthread_create(&threads[t], NULL, map_repeatedly, &cells[t]);
  for (int t = 0; t < 4; t++) {
    pthread_join(threads[t], NULL);
    cr_assert_eq(cells[t], 2000);
  }
}

TestSuite(mistakes, .init = cr_redirect_stderr);

Test(mistakes, a_section_that_is_partly_present, .exit_code = 1) {
  run_directive(ACC2MNCL_ENTER, ACC2MNCL_CREATE, 0, 10);
  run_directive(ACC2MNCL_STRUCTURED, ACC2MNCL_COPY, 5, 10);
}

Test(mistakes, an_update_of_absent_data, .exit_code = 1) {
  run_directive(ACC2MNCL_IMMEDIATE, ACC2MNCL_UPDATE_SELF, 0, 10);
}

Test(mistakes, a_negative_length, .exit_code = 1) {
  run_directive(ACC2MNCL_ENTER, ACC2MNCL_CREATE, 0, -1);
}

Test(mistakes, freeing_mapped_data, .exit_code = 1) {
  acc_free(acc_create(cells, sizeof cells));
}

Test(mistakes, units_of_two_targets, .exit_code = 1) {
  run_directive(ACC2MNCL_ENTER, ACC2MNCL_CREATE, 0, 10);
  acc2mncl_begin(&(acc2mncl_unit){&acc2mncl_cpu_target, "mppa", false}, "other.c", 1,
                 ACC2MNCL_ENTER, true);
}
