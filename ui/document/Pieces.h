#pragma once

#include "ui/document/ElementEdits.h"

#include <QStringList>

/// Inserts pieces, which are partial topologies: the palette's templates and the clipboard's content.
namespace redoweave::ui {

struct Template {
    const char* name; ///< Also names the template's QAction and icon.
    QString title;
    QString purpose;
    Topology piece;
};

std::vector<Template> templates();

/// Extracts the selected nodes with their elements, the wires between them and the shared definitions that they use.
/// The piece has no passwords, and its paths do not depend on where it is inserted.
Topology pieceOf(const Topology& topology, const Names& selection);

/// Inserts a piece, renaming elements whose names are taken. Its first node goes at `place` or the first free position
/// below; without `place` the piece goes below all nodes. An identical shared definition is reused, and no database
/// ends up in two nodes. Returns the new nodes or, if there are none, all new elements.
Names insertPiece(Topology& topology, Topology piece, std::optional<CanvasPoint> place = {});

} // namespace redoweave::ui
