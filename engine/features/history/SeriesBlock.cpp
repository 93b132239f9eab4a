#include "engine/features/history/SeriesBlock.h"

#include "engine/base/Bytes.h"

#include <algorithm>
#include <bit>

namespace redoweave::history {

void SeriesBlock::add(const std::vector<MetricSample>& samples, std::int64_t from, std::int64_t to) {
    for (std::int64_t time = from; time < to;) {
        const std::int64_t number = (time - start) / step;
        const std::int64_t until = std::min(to, start + (number + 1) * step);
        const auto index = static_cast<std::size_t>(number);
        TimeSlot& slot = spans[index];
        slot = {slot.seconds == 0 ? time : std::min(slot.from, time),
                slot.seconds == 0 ? until : std::max(slot.to, until), slot.seconds + until - time};
        const double share = static_cast<double>(until - time) / static_cast<double>(to - from);
        for (const MetricSample& sample : samples) {
            const auto [found, isNew] = series.try_emplace(sample.key);
            if (isNew) {
                found->second.fill(-1);
            }
            float& value = found->second[index];
            const double before = std::max(value, 0.0F);
            value = static_cast<float>(sample.key.metric == Series::Metric::Rate ? before + sample.value * share
                                                                                 : std::max(before, sample.value));
        }
        time = until;
    }
}

std::string SeriesBlock::encode() const {
    ByteWriter writer = beginSealed(format);
    writer.signedNumber(step);
    writer.signedNumber(start);
    for (const TimeSlot& slot : spans) {
        writer.signedNumber(slot.seconds);
        if (slot.seconds > 0) {
            writer.signedNumber(slot.from - start);
            writer.signedNumber(slot.to - start);
        }
    }
    writer.number(series.size());
    for (const auto& [key, values] : series) {
        writer.number(static_cast<std::uint64_t>(key.metric));
        writer.text(key.element);
        writer.text(key.origin);
        for (std::size_t i = 0, run = 1; i < size; i += run) {
            for (run = 1; i + run < size && values[i + run] == values[i]; ++run) {
            }
            writer.number(run - 1);
            writer.number(std::bit_cast<std::uint32_t>(values[i]));
        }
    }
    return seal(std::move(writer));
}

SeriesBlock SeriesBlock::decode(std::string_view record, std::string_view what) {
    ByteReader reader = unseal(record, format, what);
    SeriesBlock block;
    block.step = reader.signedNumber();
    block.start = reader.signedNumber();
    for (TimeSlot& slot : block.spans) {
        slot.seconds = reader.signedNumber();
        if (slot.seconds > 0) {
            slot.from = block.start + reader.signedNumber();
            slot.to = block.start + reader.signedNumber();
        }
    }
    for (std::size_t left = reader.index(record.size()); left > 0; --left) {
        SeriesKey key{reader.choice(Series::Metric::DeliveryLag), std::string(reader.text()),
                      std::string(reader.text())};
        Values& values = block.series.try_emplace(block.series.end(), std::move(key))->second;
        for (std::size_t i = 0, run = 0; i < size; i += run) {
            run = reader.index(size - i) + 1;
            std::fill_n(&values[i], run, std::bit_cast<float>(static_cast<std::uint32_t>(reader.number())));
        }
    }
    return block;
}

} // namespace redoweave::history
