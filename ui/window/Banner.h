#pragma once

#include "ui/theme/Widgets.h"

namespace redoweave::ui {

/// A non-modal strip across the window, with a message and buttons that act on it.
class Banner final : public QFrame {
public:
    Banner(const char* name, bool error);

    /// Shows the banner. An empty text hides it, as does a click on a button.
    void say(const QString& text, const std::vector<Offer>& offers = {});

private:
    QLabel* m_text;
    QBoxLayout* m_offers;
};

} // namespace redoweave::ui
