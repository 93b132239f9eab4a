#include "ui/document/GridLayout.h"

#include "ui/document/ElementEdits.h"
#include "ui/document/Fans.h"
#include "ui/document/Layout.h"

#include <QRectF>

#include <cmath>
#include <numeric>

namespace redoweave::ui {
namespace {

using Nodes = std::vector<std::size_t>;

/// The room between two blocks, in rows, and beside a wrapped column, where many wires part.
constexpr double blockGap = 0.5;
constexpr double wireRoom = 120;

class Grid {
public:
    Grid(const Topology& topology, const Senders& senders, const std::vector<std::size_t>& depths)
        : m_senders(senders), m_receivers(senders.size()), m_fans(senders.size()), m_places(senders.size()) {
        const std::vector<Fan> fans = fansOf(topology);
        for (std::size_t node = 0; node < senders.size(); ++node) {
            const std::string& name = topology.nodes[node].name;
            m_fans[node] = indexWhere(fans, [&](const Fan& fan) { return contains(fan.members, name); });
            m_heights.push_back(rowPitch + tabPitch * static_cast<double>(tabsOf(topology, name).size()));
            for (const std::size_t sender : senders[node]) {
                m_receivers[sender].push_back(node);
            }
        }
        findParts(depths);
    }

    /// Lays all out with about `rows` nodes in a column, and returns the area that they take.
    QRectF place(std::size_t rows) {
        QRectF whole;
        QPointF corner;
        for (const Part& part : m_parts) {
            const QRectF area = placePart(part, rows);
            if (corner.y() > 0 && corner.y() + area.height() > rowPitch * static_cast<double>(rows)) {
                corner = {whole.right(), 0};
            }
            for (const Nodes& column : part) {
                std::ranges::for_each(column, [&](std::size_t node) { m_places[node] += corner - area.topLeft(); });
            }
            whole |= QRectF(corner, area.size());
            corner.ry() += area.height();
        }
        return whole;
    }

    [[nodiscard]] const std::vector<QPointF>& places() const { return m_places; }

private:
    using Part = std::vector<Nodes>; ///< The nodes that wires connect, by depth.

    /// A walk in depth keeps the nodes behind each node together, so that wires seldom cross.
    void findParts(const std::vector<std::size_t>& depths) {
        std::vector<bool> seen(depths.size());
        for (std::size_t first = 0; first < depths.size(); ++first) {
            Part part;
            for (Nodes open{first}; !open.empty();) {
                const std::size_t node = open.back();
                open.pop_back();
                if (!seen[node]) {
                    seen[node] = true;
                    part.resize(std::max(part.size(), depths[node] + 1));
                    part[depths[node]].push_back(node);
                    open.insert(open.end(), m_senders[node].rbegin(), m_senders[node].rend());
                    open.insert(open.end(), m_receivers[node].rbegin(), m_receivers[node].rend());
                }
            }
            if (!part.empty()) {
                m_parts.push_back(std::move(part));
            }
        }
    }

    /// Each fan of a column, and the nodes that are in none, in the order of their first nodes.
    [[nodiscard]] std::vector<Nodes> blocksOf(const Nodes& column) const {
        std::vector<Nodes> blocks;
        std::map<std::optional<std::size_t>, std::size_t> places;
        for (const std::size_t node : column) {
            const std::size_t place = places.try_emplace(m_fans[node], blocks.size()).first->second;
            blocks.resize(places.size());
            blocks[place].push_back(node);
        }
        return blocks;
    }

    /// Centres the column on y = 0, and returns its width in nodes.
    std::size_t placeColumn(const Nodes& column, std::size_t rows, double x) {
        const std::size_t most = (column.size() + rows - 1) / rows;
        std::size_t widest = 1;
        double y = 0;
        for (const Nodes& block : blocksOf(column)) {
            const std::size_t lines = (block.size() + most - 1) / most;
            const std::size_t wide = (block.size() + lines - 1) / lines;
            const double pitch = std::ranges::max(mapEach(block, [this](std::size_t node) { return m_heights[node]; }));
            for (std::size_t i = 0; i < block.size(); ++i) {
                const std::size_t line = i / wide;
                m_places[block[i]] = {x + columnPitch * static_cast<double>(i % wide),
                                      y + pitch * static_cast<double>(line)};
            }
            y += pitch * static_cast<double>(lines) + blockGap * rowPitch;
            widest = std::max(widest, wide);
        }
        std::ranges::for_each(column,
                              [&](std::size_t node) { m_places[node].ry() -= (y - (1 + blockGap) * rowPitch) / 2; });
        return widest;
    }

    /// Puts each node of a single column as near as it can be to the middle of its `neighbours`.
    void align(const Nodes& column, const Senders& neighbours) {
        std::vector<std::pair<double, std::size_t>> wanted;
        for (const std::size_t node : column) {
            const std::vector<double> ys =
                mapEach(neighbours[node], [this](std::size_t other) { return m_places[other].y(); });
            wanted.emplace_back(
                ys.empty() ? m_places[node].y() : std::midpoint(std::ranges::min(ys), std::ranges::max(ys)), node);
        }
        std::ranges::sort(wanted);
        for (double free = -canvasReach; const auto& [y, node] : wanted) {
            m_places[node].setY(std::max(y, free));
            free = m_places[node].y() + m_heights[node];
        }
    }

    QRectF placePart(const Part& part, std::size_t rows) {
        double x = 0;
        for (const Nodes& column : part) {
            const double room = column.size() > rows ? wireRoom : 0;
            x += room;
            x += column.empty() ? 0 : columnPitch * static_cast<double>(placeColumn(column, rows, x)) + room;
        }
        const auto longest = static_cast<std::size_t>(std::ranges::max_element(part, {}, &Nodes::size) - part.begin());
        for (std::size_t depth = longest; depth-- > 0;) {
            part[depth].size() <= rows&& part[depth].size() < part[depth + 1].size() ? align(part[depth], m_receivers)
                                                                                     : void();
        }
        for (std::size_t depth = longest + 1; depth < part.size(); ++depth) {
            part[depth].size() <= rows&& part[depth].size() < part[depth - 1].size() ? align(part[depth], m_senders)
                                                                                     : void();
        }
        QRectF area;
        for (const Nodes& column : part) {
            std::ranges::for_each(column, [&](std::size_t node) {
                area |= QRectF(m_places[node], QSizeF(columnPitch, m_heights[node]));
            });
        }
        return area;
    }

    const Senders& m_senders;
    Senders m_receivers;
    std::vector<std::optional<std::size_t>> m_fans;
    std::vector<double> m_heights;
    std::vector<Part> m_parts;
    std::vector<QPointF> m_places;
};

} // namespace

void placeInGrid(Topology& topology, const Senders& senders, const std::vector<std::size_t>& depths, double aspect) {
    Grid grid(topology, senders, depths);
    std::pair<double, std::size_t> best{0, 1};
    for (std::size_t rows = 2; rows <= topology.nodes.size(); rows += 1 + rows / 12) {
        const QRectF area = grid.place(rows);
        best = std::max(best, {std::min(aspect / area.width(), 1 / area.height()), rows});
    }
    grid.place(best.second);
    for (std::size_t node = 0; node < topology.nodes.size(); ++node) {
        const QPointF place = grid.places()[node];
        topology.nodes[node].position = {10 * std::round(place.x() / 10), 10 * std::round(place.y() / 10)};
    }
}

} // namespace redoweave::ui
