#include "app/cli/Usage.h"

#include <CLI/App.hpp>

namespace redoweave::cli {
namespace {

Parameter parameterOf(const CLI::Option& option) {
    std::string value = option.get_option_text();
    if (value.empty() && option.get_items_expected_max() > 0) {
        value = option.get_positional() ? option.get_name() : "VALUE";
    }
    return {option.get_name(), value, option.get_description(), option.get_required(), option.get_expected_max() > 1};
}

Usage usageOf(const CLI::App& app) {
    constexpr std::string_view lead = "Example: ";
    const std::string footer = app.get_footer();
    Usage usage{app.get_name(), app.get_description(), footer.starts_with(lead) ? footer.substr(lead.size()) : ""};
    for (const CLI::Option* option : app.get_options()) {
        usage.parameters.push_back(parameterOf(*option));
    }
    return usage;
}

Usage wholeUsageOf(const CLI::App& app) {
    Usage usage = usageOf(app);
    for (const CLI::App* command : app.get_subcommands({})) {
        usage.commands.push_back(usageOf(*command));
    }
    return usage;
}

} // namespace

std::optional<Exit> answerHiddenOption(const CLI::App& app, const std::vector<std::string>& words) {
    if (words.size() == 1 && words.front() == "--man-page") {
        std::cout << manPageOf(wholeUsageOf(app)) << std::flush;
        return std::cout ? Exit::Done : Exit::Problem;
    }
    if (words.size() > 1 && words.front() == "--complete") {
        return complete(wholeUsageOf(app), std::span(words).subspan(1));
    }
    return std::nullopt;
}

} // namespace redoweave::cli
