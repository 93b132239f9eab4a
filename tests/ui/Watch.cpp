#include "tests/ui/Watch.h"

#include "ui/widgets/TableView.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QLabel>
#include <QTabWidget>
#include <QTest>

namespace redoweave::test {

Watch::Watch(const std::string& keys, bool whole) {
    for (ui::TableView* view : window.findChildren<ui::TableView*>()) {
        for (QAbstractItemModel* model : {view->model(), static_cast<QAbstractItemModel*>(&view->rows())}) {
            new QAbstractItemModelTester(model, model);
        }
    }
    openChain(keys);
    if (!whole) {
        trigger("start");
    } else if (!start()) {
        throw std::runtime_error("The chain never started");
    }
}

QString Watch::targetRows() const {
    return queryRows(folder / "target.db", "SELECT * FROM item ORDER BY id").join(' ');
}

bool Watch::caughtUp() const {
    return eventually([this] { return contents(folder / "target.db") == contents(folder / "shop.db"); });
}

bool Watch::stop() {
    trigger("stop");
    return eventually([this] { return workspace.monitor().phase() == ui::EnginePhase::Stopped; });
}

ui::TableView& Watch::table(const QString& name) const {
    return *window.findChild<ui::TableView*>(name);
}

QString Watch::cells(const QString& name, int column) const {
    const QAbstractItemModel& model = *table(name).model();
    QStringList rows;
    for (int row = 0; row < model.rowCount(); ++row) {
        QStringList texts;
        for (int place = 0; place < model.columnCount(); ++place) {
            texts << model.index(row, place).data().toString();
        }
        rows << (column < 0 ? texts.join('|') : texts[column]);
    }
    return rows.join(';');
}

void Watch::clickCell(const QString& name, int row, int column, Qt::KeyboardModifiers keys) const {
    settle();
    ui::TableView& view = table(name);
    const QModelIndex index = view.model()->index(row, column);
    view.scrollTo(index);
    const QRect cell = view.visualRect(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, keys, {cell.left() + 12, cell.center().y()});
    settle();
}

void Watch::tap(const QString& name) const {
    auto& button = find<QAbstractButton>(name);
    if (!eventually([&] { return button.isVisible() && button.isEnabled(); })) {
        throw std::runtime_error("Could never click " + name.toStdString());
    }
    button.click();
    settle();
}

QString Watch::label(const QString& name) const {
    const auto& found = find<QLabel>(name);
    return found.isVisible() ? found.text() : QString();
}

QString Watch::tabTitles() const {
    const auto& tabs = find<QTabWidget>("panes");
    QStringList titles;
    for (int tab = 0; tab < tabs.count(); ++tab) {
        titles << tabs.tabText(tab);
    }
    return titles.join('|');
}

} // namespace redoweave::test
