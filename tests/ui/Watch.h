#pragma once

#include "tests/ui/Desk.h"
#include "ui/session/Workspace.h"

namespace redoweave::ui {
class TableView;
} // namespace redoweave::ui

namespace redoweave::test {

/// A desk on which shop → relay → target runs, with every table's models under QAbstractItemModelTester.
class Watch : public Desk {
public:
    static constexpr const char* lastWire = "relay_to_target";

    /// `keys` follow those of the capture. Unless they let the `whole` source through, the first copy is not awaited.
    explicit Watch(const std::string& keys = {}, bool whole = true);

    void atShop(const std::string& script) const { runSql(folder / "shop.db", script); }
    void atTarget(const std::string& script) const { runSql(folder / "target.db", script); }
    [[nodiscard]] QString targetRows() const;
    [[nodiscard]] bool caughtUp() const;
    bool stop();

    [[nodiscard]] ui::TableView& table(const QString& name) const;
    /// The text of one column, or of all. Cells are joined by "|" and rows by ";".
    [[nodiscard]] QString cells(const QString& name, int column = -1) const;
    void clickCell(const QString& name, int row, int column, Qt::KeyboardModifiers keys = {}) const;
    /// Clicks a flat button, by its object name, as soon as it can be.
    void tap(const QString& name) const;
    [[nodiscard]] QString label(const QString& name) const;
    [[nodiscard]] QString tabTitles() const;
};

} // namespace redoweave::test
