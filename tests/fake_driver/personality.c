#include "personality.h"

#define CORE_EXTENSIONS                                                                                      \
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "           \
    "cl_khr_fp64 cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_icd"

/* For a personality that stands for no vendor, one word does for all names. */
#define NAMED(word, version)                                                                      \
    .platform_name = (word), .platform_vendor = "clblame tests", .icd_suffix = (word),            \
    .platform_version = "OpenCL " version " " word, .device_version = "OpenCL " version " " word, \
    .device_name = word " GPU", .device_vendor = "clblame tests", .driver_version = CLBLAME_VERSION

static const struct personality nvidia = {
    .name = "nvidia",
    .platform_name = "Simulated GPU platform",
    .platform_vendor = "clblame tests",
    .platform_version = "OpenCL 3.0 simgpu",
    .icd_suffix = "SIM",
    .device_name = "Simulated GPU",
    .device_vendor = "clblame tests",
    .device_version = "OpenCL 3.0 simgpu",
    .driver_version = "simgpu " CLBLAME_VERSION,
    .extensions = CORE_EXTENSIONS " cl_nv_device_attribute_query",
    .vendor_id = 0x10de,
    .memory = 150109880320,
    .local_memory = 49152,
    .group_size = 1024,
    .kernel_group_size = 256,
};

static const struct personality mock = {
    .name = "mock",
    NAMED("Mock", "3.0"),
    .extensions = "cl_intel_unified_shared_memory cl_khr_command_buffer cl_khr_egl_image cl_khr_gl_sharing "
                  "cl_nv_create_buffer cl_mock_unknown",
    .memory = 256 << 20,
    .local_memory = 32768,
    .group_size = 256,
    .kernel_group_size = 256,
    .immediate = true,
    .kernel_names = "twice;deadly",
};

static const struct personality null = {
    .name = "null",
    NAMED("Null", "1.2"),
    .extensions = "",
    .memory = (cl_ulong)256 << 30,
    .local_memory = 65536,
    .group_size = 1024,
    .kernel_group_size = 1024,
    .immediate = true,
    .runs_nothing = true,
    .delays_handle_reuse = true,
};

const struct personality *personality_find(const char *name)
{
    static const struct personality *const all[] = {&nvidia, &mock, &null, NULL};
    const struct personality *const *found = all;
    while (*found && strcmp((*found)->name, name) != 0)
        found++;
    return *found;
}
