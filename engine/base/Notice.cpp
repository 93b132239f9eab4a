#include "engine/base/Notice.h"

// Included so that every program knows every code, whichever process raised it.
#include "engine/base/Lists.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Control.h"
#include "engine/base/notices/Deliveries.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Gaps.h"
#include "engine/base/notices/Groups.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Rules.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Sites.h"
#include "engine/base/notices/Storage.h"
#include "engine/base/notices/Topology.h"
#include "engine/base/notices/Tracing.h"

#include <map>

namespace redoweave {
namespace {

std::map<std::string_view, const NoticeKind*>& catalogue() {
    static std::map<std::string_view, const NoticeKind*> kinds;
    return kinds;
}

const NoticeKind* kindOf(const Notice& notice) {
    return entryOrDefault(catalogue(), notice.code);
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
