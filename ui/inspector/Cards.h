#pragma once

#include "ui/inspector/Form.h"

namespace redoweave::ui {

/// What a list of cards knows of its items, by index.
struct CardItems {
    std::string element;
    std::string key;
    std::function<std::size_t()> count;
    std::function<void(Topology&, std::size_t, std::size_t)> swap;
    std::function<void(Topology&, std::size_t)> erase;
    std::function<QString(std::size_t)> title;
    std::function<Mark(std::size_t)> remark; ///< Optional.
    std::function<void(Form&, std::size_t)> fill;
};

/// Rules, steps or handlers, in order. Each is a card that says what it does, and one at a time opens to be changed,
/// moved or removed.
class Cards final : public QWidget {
public:
    Cards(Form& form, CardItems items);

    /// Also scrolls to it, and gives it the keyboard.
    void open(std::size_t index);

private:
    void addCard(Form& list, std::size_t index);
    QWidget* makeTools(Form& list, std::size_t index);

    Workspace& m_workspace;
    CardItems m_items;
    std::optional<std::size_t> m_open;
    int m_openings = 0;
    int m_revealed = 0;
};

/// The first problem with one item of an element's list, for its card.
Mark problemMark(const Workspace& workspace, const std::string& element, const std::string& key, std::size_t index);

/// Adds the cards of a list. `title` takes an item, and `fill` a form and the item's index.
template <typename Item, typename Title>
Cards& addCards(Form& form, const Place<std::vector<Item>>& list, Title title,
                const std::function<void(Form&, std::size_t)>& fill,
                const std::function<Mark(std::size_t)>& remark = {}) {
    const Workspace& workspace = form.workspace();
    const auto count = [&workspace, list] {
        const std::vector<Item>* items = list.find(const_cast<Topology&>(workspace.topology()));
        return items != nullptr ? items->size() : 0;
    };
    const auto swap = [list](Topology& draft, std::size_t one, std::size_t other) {
        if (itemOf(list, std::max(one, other)).find(draft) != nullptr) {
            std::swap(list.find(draft)->at(one), list.find(draft)->at(other));
        }
    };
    const auto erase = [list](Topology& draft, std::size_t index) {
        if (itemOf(list, index).find(draft) != nullptr) {
            list.find(draft)->erase(list.find(draft)->begin() + static_cast<std::ptrdiff_t>(index));
        }
    };
    const auto titleOf = [&workspace, list, title](std::size_t index) {
        return title(itemOf(list, index).valueIn(workspace.topology()));
    };
    return *new Cards(form, {list.element, list.key, count, swap, erase, titleOf, remark, fill});
}

/// Appends an item and opens its card. `prepare` may first make the list, or what the item refers to.
template <typename Item>
Offer appending(const QString& label, Form& form, Cards& cards, const Place<std::vector<Item>>& list,
                const std::function<Item(Topology&)>& prepare) {
    return {label, [&form, &cards, list, prepare] {
                form.change(list.element, [&](Topology& draft) {
                    Item item = prepare(draft);
                    if (std::vector<Item>* items = list.find(draft)) {
                        items->push_back(std::move(item));
                    }
                });
                cards.open(list.valueIn(form.workspace().topology()).size() - 1);
            }};
}

} // namespace redoweave::ui
