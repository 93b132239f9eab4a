#include "engine/spi/ColumnContents.h"

#include "engine/base/Lists.h"
#include "engine/model/TimeText.h"

namespace redoweave {
namespace {

constexpr std::string_view anyDate = "2001-01-01";
constexpr std::size_t longestTime = 40;
constexpr std::size_t mostTimes = 50'000;

} // namespace

void ColumnContents::add(const Value& value) {
    numbers = numbers || value.type == ValueType::Integer || value.type == ValueType::Real;
    blobs = blobs || value.type == ValueType::Blob;
    if (value.type != ValueType::Text) {
        return;
    }
    texts = true;
    const bool dated = value.bytes.size() >= anyDate.size() && value.bytes[4] == '-';
    if (value.bytes.size() > longestTime || times.size() > mostTimes || (!dated && value.bytes.find(':') != 2)) {
        times.insert("?");
        return;
    }
    std::string time(value.bytes);
    std::ranges::replace_if(
        time, [](char c) { return c > '0' && c <= '9'; }, '1');
    times.insert(dated ? time.replace(0, anyDate.size(), anyDate) : time);
}

void ColumnContents::add(const ColumnContents& other) {
    numbers = numbers || other.numbers;
    texts = texts || other.texts;
    blobs = blobs || other.blobs;
    times.insert(other.times.begin(), other.times.end());
}

std::optional<std::string> ColumnContents::picture() const {
    std::vector<std::string> candidates;
    for (const std::string& time : times) {
        appendAllOnce(candidates, picturesOf(time));
    }
    const std::string* found = firstWhere(candidates, [this](const std::string& candidate) {
        return std::ranges::all_of(times, [&](const std::string& time) {
            const std::optional<Moment> moment = parseMoment(time);
            // A Z sorts after the digits that a later time may have in its place.
            return moment && pictured(*moment, candidate) == time &&
                   std::ranges::count(time, ':') == std::ranges::count(candidate, ':') &&
                   (!time.ends_with('Z') || time.size() == times.begin()->size());
        });
    });
    return found != nullptr && !numbers && !blobs ? std::optional(*found) : std::nullopt;
}

} // namespace redoweave
