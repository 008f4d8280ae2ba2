"""The rules on what a launch is made of: its program, kernel, arguments, images and sizes."""
import pytest

from assertions import (assert_blames, assert_clean, assert_figures, assert_mentions, assert_symptom,
                        assert_warns, severities_of)
from harness import (ANY_SEVERITY, GPU, POCL, needs_pocl, on_both, on_both_sanitizing_gpu, probe, sanitize,
                     simulated, simulated_only)

FEW_IMAGES = simulated(read_images=11, write_images=11, samplers=11)
# Each variant of the probe, with what its report has to mention.
WRONG_ARGUMENTS = {
    "unset": ["gain"],
    "size": ["gain", 8, 4],
    "index": [5],
    "local-value": ["scratch"],
    "buffer-for-image": ["image2d_t"],
    "image-for-buffer": ["data", "image"],
    "buffer-for-scalar": ["seed"],
    "other-context": ["data", "context"],
}


@on_both_sanitizing_gpu
def test_a_failed_build_comes_with_its_log(run, device):
    result = run(probe("build_failure"), device)
    finding = assert_blames(result, "build-failure", "probes/build_failure.c")
    assert (finding["culprit"]["call"], finding["symptom"]["code"]) == ("clBuildProgram", -11)
    assert_mentions(result, "GAIN_FACTOR", "-DGAIN=2")


@on_both
def test_a_mistyped_kernel_name(run, device):
    result = run(probe("kernel_name"), device)
    finding = assert_blames(result, "kernel-name", "probes/kernel_name.c")
    assert (finding["culprit"]["call"], finding["symptom"]["code"]) == ("clCreateKernel", -46)
    assert_mentions(result, "smoth_image", "smooth_image")


@simulated_only
def test_a_mistyped_name_that_an_old_driver_accepts(run):
    source = "probes/kernel_name.c"
    result = run(probe("kernel_name"), simulated(any_kernel_name=1))
    assert_symptom(assert_blames(result, "kernel-name", source), "clEnqueueTask", -5, source)
    assert_mentions(result, "smoth_image", "smooth_image")


@sanitize
def test_an_image_format_that_fails_at_the_launch(run):
    source = "probes/image_format.c"
    result = run(probe("image_format"), GPU)
    finding = assert_blames(result, "image-format", source, certainty="likely")
    assert finding["culprit"]["call"] == "clCreateImage2D"
    assert_symptom(finding, "clEnqueueTask", -5, source)
    assert severities_of(result, "image-format") == ["warning", "error"]
    assert_mentions(result, "CL_UNORM_INT8", "CL_RGBA")


@needs_pocl
def test_an_image_format_that_fails_at_the_creation(run):
    result = run(probe("image_format"), POCL)
    finding = assert_blames(result, "image-format", "probes/image_format.c")
    assert finding["symptom"]["call"] == "clCreateImage2D"
    assert_mentions(result, "CL_RGBA")


@on_both
@pytest.mark.parametrize("variant", ["width", "depth", "layers"])
def test_image_size(run, device, variant):
    result = run(probe("image_size", variant), device)
    (assert_blames if result.status else assert_warns)(result, "image-size", "probes/image_size.c")
    assert_figures(result, "size", "limit")
    assert_clean(run(probe("image_size", variant, "fixed"), device))


@simulated_only
@pytest.mark.parametrize("variant", ["read", "write", "samplers"])
def test_image_count(run, variant):
    source = "probes/image_count.c"
    result = run(probe("image_count", variant), FEW_IMAGES)
    finding = assert_blames(result, "image-count", source, certainty="likely")
    assert_symptom(finding, "clEnqueueTask", -5, source)
    assert severities_of(result, "image-count") == ["warning", "error"]
    assert_figures(result, "count", "limit")
    assert_clean(run(probe("image_count", variant, "fixed"), FEW_IMAGES))


@on_both
@pytest.mark.parametrize("variant, rule, figures", [
    ("total", "work-group-size", ["size", "limit"]),
    ("dimension", "work-group-size", ["size", "limit"]),
    ("uneven", "work-size", ["global", "local"]),
    ("required", "work-group-size", ["required", "local"]),
    ("offset", "work-size", ["offset"]),
], ids=["total", "dimension", "uneven", "required", "offset"])
def test_the_sizes_of_a_launch(run, device, variant, rule, figures):
    result = run(probe("work_size", variant), device)
    assert_blames(result, rule, "probes/work_size.c")
    assert_figures(result, *figures)


def test_a_group_too_large_for_the_compiled_kernel(run):
    source = "probes/heavy_kernel.c"
    result = run(probe("heavy_kernel", "heavy"), GPU)
    finding = assert_blames(result, "work-group-size", source, certainty="likely")
    assert_symptom(finding, "clEnqueueNDRangeKernel", -5, source, "culprit")
    assert_figures(result, "size", "limit")


def test_the_same_group_is_a_warning_where_it_runs(run):
    result = run(probe("heavy_kernel", "light"), GPU)
    assert_warns(result, "work-group-size", "probes/heavy_kernel.c")


@on_both
@pytest.mark.parametrize("variant", WRONG_ARGUMENTS)
def test_a_wrong_argument(run, device, variant):
    result = run(probe("kernel_arg", variant), device)
    # A scalar that equals a handle could be a coincidence, so that one need not be an error.
    grades = ("likely", ANY_SEVERITY) if variant == "buffer-for-scalar" else ("proven", "error")
    culprit = assert_blames(result, "kernel-arg", "probes/kernel_arg.c", variant, *grades)["culprit"]
    assert culprit["call"] == ("clEnqueueTask" if variant == "unset" else "clSetKernelArg")
    assert culprit["kernel"] == "shade"
    assert_mentions(result, *WRONG_ARGUMENTS[variant])


@simulated_only
def test_arguments_over_the_parameter_size(run):
    result = run(probe("parameter_size"), simulated(parameter_size=1024))
    assert_warns(result, "kernel-arg", "probes/parameter_size.c")
    assert_figures(result, "size", "limit")


@on_both
@pytest.mark.parametrize("arguments", ["build_failure", "kernel_name", "image_format", "work_size",
                                       "work_size required", "kernel_arg", "parameter_size"])
def test_the_corrected_probes(run, device, arguments):
    assert_clean(run(probe(*arguments.split(), "fixed"), device))


def test_the_group_size_that_the_kernel_states(run):
    assert_clean(run(probe("heavy_kernel", "heavy", "fixed"), GPU))
