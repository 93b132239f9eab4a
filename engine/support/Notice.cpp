#include "engine/support/Notice.h"

// Included so that every program knows every code, whichever process raised it.
#include "engine/support/notices/Checks.h"
#include "engine/support/notices/Comparisons.h"
#include "engine/support/notices/Control.h"
#include "engine/support/notices/Deliveries.h"
#include "engine/support/notices/Edits.h"
#include "engine/support/notices/Gaps.h"
#include "engine/support/notices/Groups.h"
#include "engine/support/notices/Messages.h"
#include "engine/support/notices/Migrations.h"
#include "engine/support/notices/Networks.h"
#include "engine/support/notices/Postgres.h"
#include "engine/support/notices/PostgresTables.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Rules.h"
#include "engine/support/notices/Schemas.h"
#include "engine/support/notices/Sites.h"
#include "engine/support/notices/Storage.h"
#include "engine/support/notices/Topology.h"
#include "engine/support/notices/Tracing.h"

#include <map>

namespace redoweave {
namespace {

std::map<std::string_view, const NoticeKind*>& catalogue() {
    static std::map<std::string_view, const NoticeKind*> kinds;
    return kinds;
}

const NoticeKind* kindOf(const Notice& notice) {
    const auto found = catalogue().find(notice.code);
    return found == catalogue().end() ? nullptr : found->second;
}

/// Substitutes the arguments in one pass, so that a "%1" inside an argument stays as it is.
std::string worded(const char* english, const Notice& notice, const Translator& translate) {
    const std::string pattern = translate && *english != '\0' ? translate(english) : english;
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const auto index = static_cast<std::size_t>(pattern[i + 1] - '1');
        if (pattern[i] == '%' && index < 9 && index < notice.arguments.size()) {
            text += notice.arguments[index];
            ++i;
        } else {
            text += pattern[i];
        }
    }
    return text;
}

} // namespace

Nature Notice::nature() const {
    const NoticeKind* kind = kindOf(*this);
    return kind != nullptr ? kind->nature() : Nature::Lasting;
}

NoticeKind::NoticeKind(const char* code, Nature nature, const char* cause, const char* remedy)
    : m_code(code), m_nature(nature), m_cause(cause), m_remedy(remedy) {
    catalogue().emplace(code, this);
}

std::string causeOf(const Notice& notice, const Translator& translate) {
    if (const NoticeKind* kind = kindOf(notice)) {
        return worded(kind->cause(), notice, translate);
    }
    std::string text = notice.code;
    for (const std::string& argument : notice.arguments) {
        text += " " + argument;
    }
    return text;
}

std::string remedyOf(const Notice& notice, const Translator& translate) {
    const NoticeKind* kind = kindOf(notice);
    return kind != nullptr ? worded(kind->remedy(), notice, translate) : std::string();
}

std::string describe(const Notice& notice, const Translator& translate) {
    const std::string remedy = remedyOf(notice, translate);
    return causeOf(notice, translate) + (remedy.empty() ? "" : " " + remedy);
}

} // namespace redoweave
