#include "personality.h"

#define CORE_EXTENSIONS                                                                                      \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "           \
    "cl_khr_fp64 cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_icd"

/* For a personality that stands for no vendor, one word does for all names. */
#define NAMED(word, version)                                                                      \
    .platform_name = (word), .platform_vendor = "clblame tests", .icd_suffix = (word),            \
    .platform_version = "OpenCL " version " " word, .device_version = "OpenCL " version " " word, \
    .device_name = word " GPU", .device_vendor = "clblame tests", .driver_version = "1.0"

#define GIB(count) ((cl_ulong)(count) << 30)

static const struct personality nvidia = {
    .name = "nvidia",
    .platform_name = "NVIDIA CUDA",
    .platform_vendor = "NVIDIA Corporation",
    .platform_version = "OpenCL 3.0 CUDA 13.0.100",
    .icd_suffix = "NV",
    .device_name = "Simulated GPU",
    .device_vendor = "NVIDIA Corporation",
    .device_version = "OpenCL 3.0 CUDA",
    .driver_version = "580.178.04",
    .extensions = CORE_EXTENSIONS " cl_nv_device_attribute_query cl_nv_create_buffer",
    .vendor_id = 0x10de,
    .memory = 150109880320,
    .local_memory = 49152,
    .group_size = 1024,
    .kernel_group_size = 256,
    .loss = LOSS_ERRORS,
    .out_of_order = ORDER_PASSING,
    .shows_running = true,
    .nvidia_quirks = true,
};

static const struct personality amd = {
    .name = "amd",
    .platform_name = "AMD Accelerated Parallel Processing",
    .platform_vendor = "Advanced Micro Devices, Inc.",
    .platform_version = "OpenCL 2.1 AMD-APP (3581.0)",
    .icd_suffix = "AMD",
    .device_name = "gfx1030",
    .device_vendor = "Advanced Micro Devices, Inc.",
    .device_version = "OpenCL 2.0 ",
    .driver_version = "3581.0 (HSA1.1,LC)",
    .extensions = CORE_EXTENSIONS " cl_amd_device_attribute_query",
    .vendor_id = 0x1002,
    .memory = GIB(16),
    .local_memory = 65536,
    .group_size = 1024,
    .device_group_size = 256,
    .loss = LOSS_HSA_ABORTS,
    .out_of_order = ORDER_IGNORED,
    .has_batches = true,
    .hides_failures = true,
    .memory_skips_fork = true,
    .fine_svm = true,
    .device_queues = true,
};

/* clang-format off */
#define INTEL                                                                             \
    .platform_name = "Intel(R) OpenCL Graphics",                                          \
    .platform_vendor = "Intel(R) Corporation",                                            \
    .platform_version = "OpenCL 3.0 ",                                                    \
    .icd_suffix = "INTEL",                                                                \
    .device_name = "Intel(R) Arc(TM) A770 Graphics",                                      \
    .device_vendor = "Intel(R) Corporation",                                              \
    .device_version = "OpenCL 3.0 NEO ",                                                  \
    .driver_version = "25.18.33578",                                                      \
    .extensions = CORE_EXTENSIONS " cl_intel_device_attribute_query cl_intel_planar_yuv", \
    .vendor_id = 0x8086,                                                                  \
    .memory = GIB(16),                                                                    \
    .local_memory = 65536,                                                                \
    .group_size = 1024,                                                                   \
    .out_of_order = ORDER_OVERLAPPING,                                                    \
    .one_engine = true
/* clang-format on */

static const struct personality intel = {.name = "intel", INTEL, .loss = LOSS_HANG};
static const struct personality intel_abort = {.name = "intel-abort", INTEL, .loss = LOSS_WAITER_ABORTS};

/* On an AMD card, so the vendor's number alone does not tell the driver. */
static const struct personality rusticl = {
    .name = "rusticl",
    .platform_name = "rusticl",
    .platform_vendor = "Mesa/X.org",
    .platform_version = "OpenCL 3.0 ",
    .icd_suffix = "MESA",
    .device_name = "AMD Radeon RX 6800 (radeonsi, navi21)",
    .device_vendor = "AMD",
    .device_version = "OpenCL 3.0 ",
    .driver_version = "25.2.0",
    .extensions = CORE_EXTENSIONS " cl_ext_buffer_device_address",
    .vendor_id = 0x1002,
    .memory = GIB(16),
    .local_memory = 65536,
    .group_size = 1024,
    .loss = LOSS_BATCH_FAILS,
    .out_of_order = ORDER_IGNORED,
    .needs_flush = true,
    .has_batches = true,
    .failures_spread = true,
};

static const struct personality unknown = {
    .name = "unknown",
    NAMED("Unknown", "3.0"),
    .extensions = CORE_EXTENSIONS " cl_arm_non_uniform_work_group_size",
    .vendor_id = 0x1ffff,
    .memory = GIB(16),
    .local_memory = 32768,
    .group_size = 1024,
    .seed = 1,
    .loss = LOSS_SCATTERED,
    .out_of_order = ORDER_ANY,
    .needs_flush = true,
    .has_batches = true,
};

static const struct personality mock = {
    .name = "mock",
    NAMED("Mock", "3.0"),
    .extensions = "cl_intel_unified_shared_memory cl_khr_command_buffer cl_khr_egl_image cl_khr_gl_sharing "
                  "cl_nv_create_buffer cl_nv_device_attribute_query cl_mock_unknown",
    .memory = 256 << 20,
    .local_memory = 32768,
    .group_size = 256,
    .immediate = true,
    .kernel_names = "twice;deadly",
};

static const struct personality null = {
    .name = "null",
    NAMED("Null", "1.2"),
    .extensions = "",
    .memory = GIB(256),
    .local_memory = 65536,
    .group_size = 1024,
    .immediate = true,
    .runs_nothing = true,
    .delays_handle_reuse = true,
};

const struct personality *personality_find(const char *name)
{
    static const struct personality *const all[] = {&nvidia,  &amd,  &intel, &intel_abort, &rusticl,
                                                    &unknown, &mock, &null,  NULL};
    const struct personality *const *found = all;
    while (*found && strcmp((*found)->name, name) != 0)
        found++;
    return *found;
}
