#pragma once

#include "ui/inspector/Form.h"

namespace redoweave::ui {

/// The callbacks through which a CardList reads and edits its items, by index.
struct CardItems {
    std::string element;
    std::string key;
    std::function<std::size_t()> count;
    std::function<void(Topology&, std::size_t, std::optional<std::size_t>)> move; ///< With no new index, removes it.
    std::function<QString(std::size_t)> title;
    std::function<StatusMark(std::size_t)> remark; ///< Optional. The default is problemMark().
    std::function<void(Form&, std::size_t)> fill;
};

/// An ordered list of rules, transformation steps or conflict handlers, each summarised on a card. One card at a time
/// opens to be edited, moved or removed. The constructor adds the list to `form`, which owns it.
class CardList final : public QWidget {
public:
    CardList(Form& form, CardItems items);

    void open(std::size_t index); ///< Expands a card, scrolls to it and gives it the focus.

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
StatusMark problemMark(const Workspace& workspace, const std::string& element, const std::string& key,
                       std::size_t index);

/// Adds the cards of a list. `title` takes an item, and `fill` a form and the item's index.
template <typename Item, typename Title>
CardList& addCards(Form& form, const SpecPath<std::vector<Item>>& list, Title title,
                   const std::function<void(Form&, std::size_t)>& fill,
                   const std::function<StatusMark(std::size_t)>& remark = {}) {
    const Workspace& workspace = form.workspace();
    const auto count = [&workspace, list] {
        const std::vector<Item>* items = list.find(const_cast<Topology&>(workspace.topology()));
        return items != nullptr ? items->size() : 0;
    };
    const auto move = [list](Topology& draft, std::size_t index, std::optional<std::size_t> to) {
        std::vector<Item>* items = list.find(draft);
        if (items == nullptr || std::max(index, to.value_or(0)) >= items->size()) {
            return;
        }
        if (to) {
            std::swap(items->at(index), items->at(*to));
        } else {
            items->erase(items->begin() + static_cast<std::ptrdiff_t>(index));
        }
    };
    const auto titleOf = [&workspace, list, title](std::size_t index) {
        return title(itemOf(list, index).valueIn(workspace.topology()));
    };
    return *new CardList(form, {list.element, list.key, count, move, titleOf, remark, fill});
}

/// An action that appends the item from `prepare` and opens its card. `prepare` may also create the list or a referent.
template <typename Item>
Offer appending(const QString& label, Form& form, CardList& cards, const SpecPath<std::vector<Item>>& list,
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
