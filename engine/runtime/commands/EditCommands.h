#pragma once

#include "engine/api/Command.h"

/// The commands by which an engine takes up an edited topology.
namespace redoweave::command {

/// Has a running engine read its file again and restart the elements that changed. Answers with their names. A file
/// with an error is refused, and the engine runs on unchanged.
struct Reload {
    bool discard = false; ///< If false, an edit that would strand messages is refused too.
    bool sweeps = false;  ///< Also deletes the state of all removed elements, as retiring a node does.

    static constexpr CommandSpec spec{"Reload", 11, 7, {RunsAt::Here, Effect::AdoptsFile}};
    void fields(auto& field) { field("discard", discard)("sweeps", sweeps); }
    std::vector<std::string> run(EngineCore& engine) const;
};

/// Has a site that accepts deployments replace its topology file with `text`, and reload. A text that has an error at
/// that site is refused, and changes nothing.
struct Deploy {
    std::string site;
    std::string text;
    bool discard = false;

    static constexpr CommandSpec spec{"Deploy", 19, 7, {RunsAt::Site, Effect::AdoptsFile}};
    static constexpr auto subject = &Deploy::site;
    void fields(auto& field) { field("site", site)("text", text)("discard", discard); }
    static std::vector<std::string> run(EngineCore& engine);
};

} // namespace redoweave::command
