#include "engine/runtime/fleet/Addressing.h"

namespace redoweave {
namespace {

/// An error's id is its apply's name, a colon and a number.
std::string applyOf(const std::string& error) {
    return error.substr(0, error.rfind(':'));
}

} // namespace

std::string elementOf(const Command& command) {
    return std::visit(
        [](const auto& one) -> std::string {
            if constexpr (requires { one.element; }) {
                return one.element;
            } else if constexpr (requires { one.apply; }) {
                return one.apply;
            } else if constexpr (requires { one.capture; }) {
                return one.capture;
            } else if constexpr (requires { one.propagation; }) {
                return one.propagation;
            } else if constexpr (requires { one.stream; }) {
                return one.stream;
            } else if constexpr (requires { one.queue; }) {
                return one.queue;
            } else if constexpr (requires { one.client; }) {
                return one.client;
            } else if constexpr (requires { one.id; }) {
                return applyOf(std::optional<std::string>(one.id).value_or(""));
            } else {
                return {};
            }
        },
        command);
}

bool travels(const Command& command) {
    return !std::holds_alternative<command::Enqueue>(command) && !std::holds_alternative<command::Dequeue>(command) &&
           !std::holds_alternative<command::Acknowledge>(command);
}

} // namespace redoweave
