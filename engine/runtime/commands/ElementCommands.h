#pragma once

#include "engine/api/Command.h"
#include "engine/model/Stream.h"

/// The commands that control or describe one element.
namespace redoweave::command {

/// Enables or disables a capture, propagation, schedule, apply or client. In effect on return.
struct SetEnabled {
    std::string element;
    bool enabled = true;

    static constexpr CommandSpec spec{
        "SetEnabled", 0, 0, {.runsAt = RunsAt::Element, .effect = Effect::ChangesStatus, .fansOut = true}};
    static constexpr auto subject = &SetEnabled::element;
    void fields(auto& field) { field("element", element, Holds::Name)("enabled", enabled); }
    void run(EngineCore& engine) const;
};

/// Has an apply ask each of its origins for a new copy of some tables, or of all.
struct RequestCopy {
    std::string apply;
    std::vector<std::string> tables;

    static constexpr CommandSpec spec{
        "RequestCopy", 5, 0, {.runsAt = RunsAt::Element, .effect = Effect::ChangesStatus, .fansOut = true}};
    static constexpr auto subject = &RequestCopy::apply;
    void fields(auto& field) { field("apply", apply, Holds::Name)("tables", tables); }
    void run(EngineCore& engine) const;
};

/// Releases a capture's held catch-up.
struct Resume {
    std::string capture;
    bool withoutDeletes = false;

    static constexpr CommandSpec spec{"Resume", 6, 0, {RunsAt::Element, Effect::ChangesStatus}};
    static constexpr auto subject = &Resume::capture;
    void fields(auto& field) { field("capture", capture, Holds::Name)("without_deletes", withoutDeletes); }
    void run(EngineCore& engine) const;
};

/// Resends a stream from after an SCN. `stream` names a capture, or a queue for the messages enqueued on it.
struct Rewind {
    std::string stream;
    Scn scn = 0;

    static constexpr CommandSpec spec{"Rewind", 17, 0, {RunsAt::Element, Effect::ChangesStatus}};
    static constexpr auto subject = &Rewind::stream;
    void fields(auto& field) { field("stream", stream, Holds::Name)("scn", scn); }
    void run(EngineCore& engine) const;
};

/// Splits the backlog of the destinations behind a propagation into queues of its own, or merges it back.
struct SetSplit {
    std::string propagation;
    bool split = true;

    static constexpr CommandSpec spec{
        "SetSplit", 18, 0, {.runsAt = RunsAt::ElementAndUpstream, .effect = Effect::ChangesStatus, .fansOut = true}};
    static constexpr auto subject = &SetSplit::propagation;
    void fields(auto& field) { field("propagation", propagation, Holds::Name)("split", split); }
    void run(EngineCore& engine) const;
};

/// Has a node's site describe the node's database. decodeTableList() reads the answer.
struct ListTables {
    std::string element;

    static constexpr CommandSpec spec{"ListTables", 20, 7, {RunsAt::Element, Effect::UsesState}};
    static constexpr auto subject = &ListTables::element;
    void fields(auto& field) { field("element", element, Holds::Name); }
    std::vector<std::string> run(EngineCore& engine) const;
};

} // namespace redoweave::command
