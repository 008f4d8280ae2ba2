"""The tests that cannot run on some of the other real drivers, with the reasons."""

# Drivers, the reason, and parts of the tests' ids.
SKIPS = [
    ("intel rusticl", "it lacks PoCL's _cl_abs, which stands for source that libclang cannot parse",
     "test_source_that_only_the_driver_can_parse whether_a_twin_was_running[crash] "
     "test_summary_groups_launches_by_reason plain_preload[command3 together[command5 together[command6 "
     "test_quiet_run_and_report_end_with_what_was_missed"),
    ("intel rusticl", "it loads no file at a launch", "a_compile_at_the_launch"),
    ("intel rusticl", "it has one device", "test_each_device_has_its_own_entry"),
    ("intel rusticl", "it keeps a group's private memory off the stack",
     "overflow_a_stack test_private_arrays_that_fit_a_stack test_private_arrays_that_overflow_the_stack"),
    ("intel rusticl", "it does not crash on a wrong handle", "test_a_host_pointer_in_place_of_a_buffer[pocl"),
    ("intel rusticl", "it cannot be called from an exit handler", "test_calls_from_an_exit_handler"),
    ("intel pocl7 rusticl", "it refuses a twin that cannot be linked", "dies_of_before_it_starts"),
    ("intel pocl7", "with system SVM a stored pointer may lead anywhere", "test_pointers_stored_in_svm"),
    ("intel", "it crashes on some wrong calls",
     "test_differential.py::test_on_pocl test_with_an_option_that_does_more_for_each_call"),
    ("intel", "it accepts a rectangle that leaves its buffer", "range[read-rect-pocl range[copy-rect-pocl"),
    ("intel", "it does not load beside the libstdc++ of Debian's pyopencl",
     "under_pyopencl_is_the_users test_a_slice_of_a_numpy_array"),
    ("pocl7", "it destroys a buffer on its own thread, at any moment", "run_at_the_same_moment"),
    ("pocl7", "it runs with too much local memory, and may or may not crash", "before_the_driver_aborts"),
    ("rusticl", "it gets no twins under --races and --uninitialized",
     "test_uninitialized.py e2e/races/ proofs[RACES proofs[UNINITIALIZED just_its_own_elements "
     "loops_that_stay_rolled"),
    ("rusticl", "each launch there has its event and its read",
     "test_light.py::test_a_crash_on_a_cpu needed_no_read[4096"),
    ("rusticl", "it has no SVM",
     "[svm] test_svm_pointer stored_in_svm exec_info_reaches allocations_in_reach stand_in_for_svm"),
    ("rusticl", "it has no out-of-order queues",
     "may_run[out-of-order test_random_programs_with_one_fault on_an_out_of_order_queue wait_list_is_waited"),
    ("rusticl", "a bare program may end before its flushed launch crashes", "reported[between-others-plain"),
    ("rusticl", "it has no doubles",
     "as_its_cause[grid driver_lets_through what_only_looks_wrong[pocl started_only_on_a_suspicion"),
    ("rusticl", "it lacks command buffers, sub-devices, linking and most of OpenCL C 2.0",
     "command_buffer no_finding[sub-device no_finding[link test_compile_and_link includes_of_a_linked "
     "test_atomics_of_opencl_3 test_generic_pointers[ in_global_variables names_of_built_in_functions"),
    ("rusticl", "it crashes or hangs on this program when bare",
     "test_differential.py::test_on_pocl option_that_does_more test_calls_from_callbacks behind_a_user_event "
     "test_correct_code_gives_no_finding test_generated_kernels pointers_in_constants test_pixels_ "
     "macros_of_the_driver integers_bytes_jumps each_kind_of_argument[values agrees_with_a_correct_launch "
     "would_never_end gated-far-away built_again child_that_makes_no_call"),
    ("rusticl", "clblame flushes each command there, so a buffer goes earlier", "same_moment[never"),
    ("rusticl", "its compiler is too slow on this twin, or crashes on a barrier whose fence is a variable",
     "test_long_kernel[ test_a_new_pass_needs"),
    ("rusticl", "it answers this mistake in another way",
     "release_that_came_too_early range[copy-image launch[total huge_group before_the_driver_aborts "
     "is_a_warning_where_it_runs gets_from_the_optimizer local_alignment-argument freed_under_its_read "
     "while_the_program_is_blocked argument[buffer-for-image test_a_slice_of_a_numpy_array"),
    ("rusticl", "its warnings, or those about its groups of 32, reach the output",
     "linker_that_pocl_starts reference_counts_are same_moment[finish is_silent_when_all "
     "plain_preload[command1 seen_once[default-scope"),
]


def reason_to_skip(driver, test_id):
    return next((reason for drivers, reason, parts in SKIPS
                 if driver in drivers.split() and any(part in test_id for part in parts.split())), None)
