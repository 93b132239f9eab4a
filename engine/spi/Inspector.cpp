#include "engine/spi/Inspector.h"

#include "engine/base/SqlText.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Servers.h"
#include "engine/spi/CutOverTarget.h"
#include "engine/spi/TablePreview.h"
#include "engine/spi/Target.h"

namespace redoweave {

bool Inspector::isHandlerParameter(const std::string& name) {
    return sql::fits(name, ":old_*") || sql::fits(name, ":new_*") ||
           sql::isAmong(name, {":operation", ":table", ":origin", ":tag", ":scn", ":payload"});
}

/// The default is for the common dialect.
std::optional<Notice> Inspector::faultOfHandler(const std::string& handler) const {
    const std::vector<std::string> statements = sql::statementsOf(handler);
    if (statements.empty() || !std::ranges::all_of(statements, isHandlerStatement)) {
        return notices::handlerForbidden(handler);
    }
    const std::vector<std::string_view> tokens = sql::tokensOf(handler);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].find_first_of("?:@$") == 0) {
            const std::string name = std::string(tokens[i]).append(
                tokens[i].size() == 1 && tokens[i] != "?" && i + 1 < tokens.size() ? tokens[i + 1] : "");
            if (!isHandlerParameter(name)) {
                return notices::handlerParameterUnknown(name);
            }
        }
    }
    for (const std::string& statement : statements) {
        try {
            sql::Database().prepare(statement);
        } catch (const Error& error) {
            const std::string& cause = error.notice().arguments.back();
            if (cause.ends_with("syntax error") || cause == "incomplete input" ||
                cause.starts_with("unrecognized token")) {
                return notices::handlerWrong(handler, cause);
            }
        }
    }
    return std::nullopt;
}

std::unique_ptr<TablePreview> Inspector::previewOf(const SchemaObject& /*table*/, const DraftTerms& /*terms*/) const {
    return nullptr;
}

std::unique_ptr<CutOverTarget> Inspector::cutOverTarget(const std::string& /*location*/, const ApplySpec& apply,
                                                        const CheckInterrupt& /*checkInterrupt*/) const {
    throw Error(notices::backendLacks(apply.name));
}

} // namespace redoweave
