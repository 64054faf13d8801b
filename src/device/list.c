/* The public list of devices. */
#include "base/machine.h"
#include "device/opencl/discovery.h"

struct cleave_device_list {
    HardwareArray found; /* Holds the strings. */
    char cpu_name[TEXT_SIZE];
    cleave_device_info *entries;
};

static cleave_device_info describe(const Hardware *hardware, bool is_default)
{
    return (cleave_device_info){.size = sizeof(cleave_device_info),
                                .type = hardware->type,
                                .id = hardware->id,
                                .name = hardware->name,
                                .platform = hardware->platform_name,
                                .version = hardware->version,
                                .driver = hardware->driver,
                                .memory_bytes = hardware->memory,
                                .largest_allocation_bytes = hardware->largest_allocation,
                                .local_memory_bytes = hardware->local_memory,
                                .compute_units = hardware->compute_units,
                                .largest_work_group = (uint32_t)hardware->largest_group,
                                .is_default = is_default,
                                .usable = !hardware->problem[0],
                                .problem = hardware->problem,
                                .advice = hardware->advice};
}

static cleave_device_info describe_cpu(const char *name, bool is_default)
{
    static const Hardware cpu = {
        .type = CLEAVE_DEVICE_CPU, .id = "cpu", .platform_name = "native", .advice = ""};
    cleave_device_info info = describe(&cpu, is_default);
    info.name = name;
    info.memory_bytes = machine_memory_bytes();
    info.compute_units = (uint32_t)core_count();
    return info;
}

cleave_device_list *cleave_device_list_create(cleave_error *error)
{
    cleave_device_list *list = NEW(cleave_device_list, 1, error);
    if (list && hardware_discover(&list->found, error)) {
        list->entries = NEW(cleave_device_info, 1 + list->found.count, error);
    }
    if (!list || !list->entries) {
        cleave_device_list_destroy(list);
        return NULL;
    }
    const Hardware *best = hardware_best(&list->found, true);
    machine_cpu_name(list->cpu_name, sizeof list->cpu_name);
    list->entries[0] = describe_cpu(list->cpu_name, !best);
    for (size_t i = 0; i < list->found.count; i++) {
        const Hardware *hardware = &list->found.items[i];
        list->entries[1 + i] = describe(hardware, best && hardware == best);
    }
    return list;
}

void cleave_device_list_destroy(cleave_device_list *list)
{
    if (list) {
        ARRAY_FREE(&list->found);
        memory_free(list->entries);
        memory_free(list);
    }
}

size_t cleave_device_list_count(const cleave_device_list *list)
{
    return list ? 1 + list->found.count : 0;
}

const cleave_device_info *cleave_device_list_get(const cleave_device_list *list, size_t index)
{
    return index < cleave_device_list_count(list) ? &list->entries[index] : NULL;
}
