#pragma once

#include "engine/rules/RuleChain.h"

namespace redoweave {

/// Passes one origin's row changes through a route's running rules and its edited ones. Used by one thread.
class RuleContrast {
public:
    enum class Effect { None, PassesNow, PassesNoMore, Altered };

    RuleContrast(const std::vector<ElementRules>& running, const std::vector<ElementRules>& edited,
                 const std::string& origin)
        : m_running(running, origin), m_edited(edited, origin) {}

    void begin(const TransactionHeader& transaction); ///< Until it is called, changes count as a copy's.
    /// Throws Error where the edited rules cannot be followed. What the running ones fail on does not pass them.
    Effect effectOn(const RowChange& change);

private:
    RuleChain m_running;
    RuleChain m_edited;
};

} // namespace redoweave
