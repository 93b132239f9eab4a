#pragma once

#include "ui/canvas/FanItem.h"
#include "ui/canvas/Items.h"
#include "ui/canvas/SiteFrames.h"

#include <QGraphicsScene>

namespace redoweave::ui {

/// Mirrors the Workspace with a card for each node, a tab for each further queue and client, a wire for each
/// propagation, and a frame for each site. It edits only the selection. The Workspace must outlive it.
class Scene final : public QGraphicsScene {
    Q_OBJECT

public:
    explicit Scene(Workspace& workspace, QObject* parent = nullptr);
    ~Scene() override;

    void mirror();             ///< Updates the items now, without waiting for Workspace::refreshed().
    void setZoom(double zoom); ///< Below `readable`, figures and beads are not painted, and large fans are folded.
    static constexpr double readable = 0.4;
    [[nodiscard]] bool isZoomedOut() const { return m_zoomedOut; }
    /// Paints everything in full, with nothing selected and nothing from a cache.
    void paintPicture(QPainter& painter) const;

    [[nodiscard]] const std::map<std::string, std::unique_ptr<NodeItem>>& nodes() const { return m_nodes; }
    [[nodiscard]] std::vector<const BadgeItem*> badges() const; ///< Of the wires whose ends both exist.
    /// The large fans whose members stand together. They show only while they are folded.
    [[nodiscard]] const std::vector<std::unique_ptr<FanItem>>& fans() const { return m_fans; }
    [[nodiscard]] const QRectF& cardsArea() const { return m_cardsArea; }
    /// Null when there is no such item.
    [[nodiscard]] NodeItem* node(const std::string& name) const;
    [[nodiscard]] const BadgeItem* badge(const std::string& propagation) const;
    /// `site` is as written in the file, placeholder included.
    [[nodiscard]] const FrameItem* frame(const std::string& site) const;
    /// The card or tab at `place`, counting its ports, or null.
    [[nodiscard]] NodeItem* nodeAt(QPointF place) const;
    /// The propagation or client whose switch is at `place`. Empty if there is none.
    [[nodiscard]] std::string switchAt(QPointF place) const;

signals:
    void mirrored();

private:
    struct Wire {
        std::unique_ptr<WireItem> line;
        std::unique_ptr<BadgeItem> badge;
        bool joined = false;
    };

    void mirrorStructure();
    void hangTabs();
    void frameSites();
    void route();
    void findFans();
    void fold();
    void publishSelection();

    Workspace& m_workspace;
    Topology m_mirrored;
    std::map<std::string, std::unique_ptr<NodeItem>> m_nodes;
    std::map<std::string, Wire> m_wires;
    std::map<std::string, std::unique_ptr<FrameItem>> m_frames;
    std::vector<std::unique_ptr<FanItem>> m_fans;
    std::map<std::string, QString> m_shortNames;
    QRectF m_cardsArea;
    bool m_mirroring = false;
    bool m_zoomedOut = false;
    QTimer m_routing;
    QTimer m_motion;
};

} // namespace redoweave::ui
