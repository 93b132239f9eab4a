#pragma once

#include "engine/topology/Topology.h"

/// Plain data from which the window builds a back end's palette entry, menu action and forms. Texts are English, marked
/// with QT_TRANSLATE_NOOP in the context "Text".
namespace redoweave {

/// One row of a node's form.
struct AddressField {
    enum class Editor {
        Text,
        Port,
        Choice,
        File,         ///< A setting that names a file, such as a certificate.
        Password,     ///< Goes to the keychain, and not into the address.
        DatabaseFile, ///< The whole address, with a button that chooses the database.
        Whole,        ///< The whole address as text.
    };
    struct Choice {
        const char* value;
        const char* label;
    };

    Editor editor = Editor::Text;
    std::string setting; ///< Empty for the whole address.
    const char* label = "";
    const char* placeholder = "";
    const char* help = "";
    std::vector<Choice> choices;
    const char* (*whyNot)(const std::string& typed) = nullptr; ///< The reason to reject a text, or "".
    std::vector<AddressField> details;                         ///< Further rows, shown while `showsDetails` holds.
    bool (*showsDetails)(const std::string& address) = nullptr;

    /// The key by which the window finds the row, in a node of this kind.
    [[nodiscard]] std::string keyIn(const std::string& kind) const {
        return setting.empty() ? kind : kind + "." + setting;
    }
};

struct BackendForm {
    struct CaptureFlag {
        const char* key;
        bool CaptureSpec::*member;
        const char* label;
        const char* help;
        bool isConsent = true; ///< It allows capture to alter its source.
    };

    const char* icon = "";    ///< An SVG file in the back end's folder, without ".svg". Empty for the role's icon.
    const char* purpose = ""; ///< The palette's tool tip. Empty if the entries of the roles stand for this back end.
    const char* action = "";  ///< The text of the menu action that goes with the palette's entry.
    const char* shortcut = "";
    std::vector<AddressField> fields;
    const char* fileFilter = "";   ///< For the dialog that chooses a database file.
    const char* passwordFile = ""; ///< Where the client library looks for a password.
    /// A server's address in short, for the node's card. Empty while none is chosen.
    std::string (*caption)(const std::string& address) = nullptr;
    std::vector<CaptureFlag> captureFlags;
    const char* captureRemark = "";
    std::vector<std::string> columnTypes; ///< Suggested for `column_types`.
};

} // namespace redoweave
