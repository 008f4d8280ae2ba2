"""The tests that cannot run on some of the other real drivers, because of what that driver does when bare."""

# Drivers, the reason, and parts of the tests' ids.
SKIPS = [
    ("intel rusticl", "it lacks PoCL's _cl_abs, which stands for source that libclang cannot parse",
     "test_source_that_only_the_driver_can_parse whether_a_twin_was_running[crash] "
     "test_summary_groups_launches_by_reason plain_preload[command3 together[command5 together[command6 "
     "test_quiet_run_and_report_end_with_what_was_missed"),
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
    ("pocl7", "it destroys a buffer later", "same_moment[finish same_moment[never"),
    ("rusticl", "its twins are refused under --uninitialized", "test_uninitialized.py"),
]


def reason_to_skip(driver, test_id):
    return next((reason for drivers, reason, parts in SKIPS
                 if driver in drivers.split() and any(part in test_id for part in parts.split())), None)
