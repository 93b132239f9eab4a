#include "ui/theme/ControlNames.h"

#include "ui/theme/Wording.h"

#include <QRegularExpression>

namespace redoweave::ui {
namespace {

struct Control {
    const char* key; ///< As a notice spells it.
    const char* label;
    const char* choice = nullptr;
};

/// A key with a value comes before the same key alone.
constexpr std::array<Control, 39> controls{{
    {"lock_free = true", QT_TRANSLATE_NOOP("Text", "Never lock the file")},
    {"switch_to_wal = true", QT_TRANSLATE_NOOP("Text", "May switch the file to WAL mode")},
    {"set_replica_identity = true", QT_TRANSLATE_NOOP("Text", "May set the replica identity")},
    {"forward = \"none\"", QT_TRANSLATE_NOOP("Text", "No forwarding")},
    {"forward = \"queue\"", QT_TRANSLATE_NOOP("Text", "Queue forwarding")},
    {"forward = \"apply\"", QT_TRANSLATE_NOOP("Text", "Apply forwarding")},
    {"supplemental_logging = \"all\"", QT_TRANSLATE_NOOP("Text", "Old values"),
     QT_TRANSLATE_NOOP("Text", "All columns")},
    {"supplemental_logging", QT_TRANSLATE_NOOP("Text", "Old values")},
    {"\"all\"", QT_TRANSLATE_NOOP("Text", "All columns")},
    {"instantiate = \"replace\"", QT_TRANSLATE_NOOP("Text", "First copy"),
     QT_TRANSLATE_NOOP("Text", "Replace the rows")},
    {"instantiate = \"copy\"", QT_TRANSLATE_NOOP("Text", "First copy"),
     QT_TRANSLATE_NOOP("Text", "Add what is missing")},
    {"instantiate", QT_TRANSLATE_NOOP("Text", "First copy")},
    {"\"replace\"", QT_TRANSLATE_NOOP("Text", "Replace the rows")},
    {"allow_duplicate_rows", QT_TRANSLATE_NOOP("Text", "Allow duplicate rows")},
    {"origin_column", QT_TRANSLATE_NOOP("Text", "Origin column")},
    {"column_types", QT_TRANSLATE_NOOP("Text", "Column types")},
    {"`max_size`", QT_TRANSLATE_NOOP("Text", "Size limit")},
    {"split_max_size", QT_TRANSLATE_NOOP("Text", "Split limit")},
    {"max_size", QT_TRANSLATE_NOOP("Text", "Size limit")},
    {"max_hold", QT_TRANSLATE_NOOP("Text", "Hold for")},
    {"stored_as", QT_TRANSLATE_NOOP("Text", "Stored as")},
    {"enqueue_to", QT_TRANSLATE_NOOP("Text", "Enqueue on")},
    {"execute = false", QT_TRANSLATE_NOOP("Text", "Execute what it matches"), QT_TRANSLATE_NOOP("Text", "Off")},
    {"rename_schema", QT_TRANSLATE_NOOP("Text", "Rename the schema")},
    {"\"include\"", QT_TRANSLATE_NOOP("Text", "Positive rules")},
    {"include list", QT_TRANSLATE_NOOP("Text", "Positive rules")},
    {"include 列表", QT_TRANSLATE_NOOP("Text", "Positive rules")},
    {"\"exclude\"", QT_TRANSLATE_NOOP("Text", "Negative rules")},
    {"exclude list", QT_TRANSLATE_NOOP("Text", "Negative rules")},
    {"exclude 列表", QT_TRANSLATE_NOOP("Text", "Negative rules")},
    {"execute list", QT_TRANSLATE_NOOP("Text", "May execute")},
    {"execute 列表", QT_TRANSLATE_NOOP("Text", "May execute")},
    {"\"when\"", QT_TRANSLATE_NOOP("Text", "When")},
    {"the key \"keys\"", QT_TRANSLATE_NOOP("Text", "Tables")},
    {"\"keys\"", QT_TRANSLATE_NOOP("Text", "Key")},
    {"\"by\", as in by = \"changed_at\"", QT_TRANSLATE_NOOP("Text", "Compare")},
    {"\"by\"", QT_TRANSLATE_NOOP("Text", "Compare")},
    {"--accept-deploy", QT_TRANSLATE_NOOP("Text", "Let other sites deploy a topology to it")},
    {"members = [\"north\", \"south\"]", QT_TRANSLATE_NOOP("Text", "Members"), "north, south"},
}};

} // namespace

QString inWindowsWords(QString pattern) {
    static const QRegularExpression pieceOfFile(R"(\{|\[\w+\.|\[bus\]|\[%)");
    if (pattern.contains(pieceOfFile)) {
        return pattern;
    }
    for (const Control& control : controls) {
        // Chinese has quotation marks of its own.
        const QString key = control.key;
        const QString chinese = key.startsWith('"') && key.endsWith('"') ? "“" + key.mid(1, key.size() - 2) + "”" : key;
        if (pattern.contains(key) || pattern.contains(chinese)) {
            const QString shown = "“" + Text::tr(control.label) +
                                  (control.choice != nullptr ? ": " + Text::tr(control.choice) : "") + "”";
            pattern.replace(key, shown).replace(chinese, shown);
        }
    }
    return pattern.replace("propagation", "wire").replace("Propagation", "Wire");
}

} // namespace redoweave::ui
