#pragma once

#include "engine/api/Command.h"
#include "engine/base/Notice.h"

#include <functional>
#include <map>
#include <utility>

namespace redoweave {

/// Walks a command, an answer or a status through its lists of fields, and lets its two functions change each notice
/// and each text in it. The keys of a map count as texts.
struct FieldVisitor {
    std::function<void(Notice&)> visitNotice;
    std::function<void(std::string&, Holds)> visitText = [](std::string& /*text*/, Holds /*holds*/) {};

    template <typename T>
    const FieldVisitor& operator()(const char* /*key*/, T& value, Holds holds = Holds::Other) const {
        walk(holds, value);
        return *this;
    }

private:
    void walk(Holds holds, std::string& text) const { visitText(text, holds); }
    void walk(Holds /*holds*/, Notice& notice) const { visitNotice(notice); }

    template <typename T>
    void walk(Holds holds, std::optional<T>& value) const {
        if (value) {
            walk(holds, *value);
        }
    }

    template <typename T>
    void walk(Holds holds, std::vector<T>& list) const {
        for (T& item : list) {
            walk(holds, item);
        }
    }

    template <typename T>
    void walk(Holds holds, std::map<std::string, T>& byName) const {
        for (auto& [key, item] : std::exchange(byName, {})) {
            std::string name = key;
            walk(holds, name);
            walk(Holds::Other, item);
            byName[name] = std::move(item);
        }
    }

    template <typename T>
    void walk(Holds /*holds*/, T& value) const {
        if constexpr (requires { value.fields(*this); }) {
            value.fields(*this);
        }
    }
};

} // namespace redoweave
