/* Wraps OpenColorIO's configurations and CPU processors in C functions. */
#include "color/ocio_bridge.h"

#include "base/bridge.h"

#include <OpenColorIO/OpenColorIO.h>
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace OCIO = OCIO_NAMESPACE;

struct OcioConfig {
    OCIO::ConstConfigRcPtr config;
};

struct OcioProcessor {
    OCIO::ConstCPUProcessorRcPtr cpu;
};

namespace {

using Names = std::vector<std::string>;

/* What `work` gives, or zero if it throws. */
template <typename Work> auto guarded(OcioProblem *problem, Work work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::exception &exception) {
        if (problem) {
            std::snprintf(problem->text, sizeof problem->text, "%s", exception.what());
        }
        return {};
    }
}

template <typename NameAt> Names list_names(int count, NameAt name_at)
{
    Names names;
    for (int i = 0; i < count; i++) {
        names.emplace_back(name_at(i));
    }
    return names;
}

/* The first of `wanted` that is among the names, in any letter case. */
std::string choose(const char *kind, const Names &names, const Names &wanted)
{
    auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    for (const std::string &text : wanted) {
        for (const std::string &name : names) {
            if (std::equal(name.begin(), name.end(), text.begin(), text.end(), same)) {
                return name;
            }
        }
    }
    std::string message =
        "there is no " + std::string(kind) + " \"" + wanted.back() + "\"; there are";
    for (const std::string &name : names) {
        message += (&name == names.data() ? " \"" : ", \"") + name + "\"";
    }
    throw std::invalid_argument(names.empty() ? message + " none" : message);
}

OCIO::DisplayViewTransformRcPtr display_transform(const OCIO::Config &config, OcioView wanted)
{
    const std::string display = choose(
        "display",
        list_names(config.getNumDisplaysAll(), [&](int i) { return config.getDisplayAll(i); }),
        {wanted.display ? wanted.display : config.getDefaultDisplay()});
    const char *shown = display.c_str();
    const std::string view = choose(
        "view",
        list_names(config.getNumViews(shown), [&](int i) { return config.getView(shown, i); }),
        {wanted.view ? wanted.view : config.getDefaultView(shown)});
    auto transform = OCIO::DisplayViewTransform::Create();
    transform->setSrc(OCIO::ROLE_SCENE_LINEAR);
    transform->setDisplay(shown);
    transform->setView(view.c_str());
    return transform;
}

OcioProcessor *on_cpu(const OCIO::ConstProcessorRcPtr &processor)
{
    return new OcioProcessor{processor->getOptimizedCPUProcessor(OCIO::OPTIMIZATION_LOSSLESS)};
}

OcioConfig *open_config(const char *path, OcioProblem *problem)
{
    return guarded(problem, [&] {
        OCIO::SetLoggingLevel(OCIO::LOGGING_LEVEL_NONE);
        return new OcioConfig{OCIO::Config::CreateFromFile(path)};
    });
}

OcioSpaceKind space_kind(const OcioConfig *config, const char *name)
{
    return guarded(nullptr, [&] {
        const auto space = config->config->getColorSpace(name);
        return !space ? OCIO_ABSENT : space->isData() ? OCIO_DATA : OCIO_COLOR;
    });
}

const char *space_of_file(const OcioConfig *config, const char *path)
{
    return guarded(nullptr, [&] {
        return config->config->filepathOnlyMatchesDefaultRule(path)
                   ? nullptr
                   : config->config->getColorSpaceFromFilepath(path);
    });
}

bool has_view(const OcioConfig *config, OcioView view)
{
    return guarded(nullptr, [&] { return display_transform(*config->config, view) != nullptr; });
}

bool is_raw_view(const OcioConfig *config, OcioView view)
{
    return guarded(nullptr, [&] {
        const auto shown = display_transform(*config->config, view);
        return space_kind(config, config->config->getDisplayViewColorSpaceName(
                                      shown->getDisplay(), shown->getView())) == OCIO_DATA;
    });
}

OcioProcessor *conversion(const OcioConfig *config, const char *from, const char *to,
                          OcioProblem *problem)
{
    return guarded(problem, [&] { return on_cpu(config->config->getProcessor(from, to)); });
}

OcioProcessor *view_processor(const OcioConfig *opened, OcioView view, OcioProblem *problem)
{
    return guarded(problem, [&] {
        const OCIO::Config &config = *opened->config;
        const auto transform = display_transform(config, view);
        const auto pipeline = OCIO::LegacyViewingPipeline::Create();
        pipeline->setDisplayViewTransform(transform);
        if (view.look) {
            /* Blender names a view's own looks "AgX - Punchy", and shows them as "Punchy". */
            const std::string look =
                choose("look",
                       list_names(config.getNumLooks(),
                                  [&](int i) { return config.getLookNameByIndex(i); }),
                       {std::string(transform->getView()) + " - " + view.look, view.look});
            pipeline->setLooksOverrideEnabled(true);
            pipeline->setLooksOverride(look.c_str());
        }
        return on_cpu(pipeline->getProcessor(opened->config));
    });
}

bool apply(const OcioProcessor *processor, float *colors, size_t count)
{
    return guarded(nullptr, [&] {
        OCIO::PackedImageDesc row(colors, static_cast<int>(count), 1, 3);
        processor->cpu->apply(row);
        return true;
    });
}

} // namespace

BRIDGE_TABLE(OcioBridge) = {OCIO::GetVersion,
                            open_config,
                            [](OcioConfig *config) { delete config; },
                            space_kind,
                            space_of_file,
                            has_view,
                            is_raw_view,
                            conversion,
                            view_processor,
                            apply,
                            [](OcioProcessor *processor) { delete processor; }};
