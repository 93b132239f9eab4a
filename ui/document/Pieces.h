#pragma once

#include "ui/document/Edits.h"

#include <QStringList>

/// Parts of a topology that are added whole: templates, and what was copied.
namespace redoweave::ui {

struct Template {
    const char* name; ///< Of its action and its icon.
    QString title;
    QString purpose;
    Topology piece;
};

std::vector<Template> templates();

/// The selected nodes with all that is on them, the wires between them, and the shared definitions that these use.
/// Its paths do not depend on where it is put.
Topology pieceOf(const Topology& topology, const Names& selection);

/// Adds a piece under names that are free: with its first node at `place`, as far as there is room, or else below what
/// is there. A shared definition that is there already is used as it is, and no database is used twice. Returns the new
/// nodes, or all that is new where there are none.
Names insertPiece(Topology& topology, Topology piece, std::optional<CanvasPoint> place = {});

} // namespace redoweave::ui
