package ondevice.engine

import java.util.BitSet
import kotlin.math.round

// Stage 4: choose the surest edits that don't overlap, and make them.

private const val ALTERNATIVES = 3
private const val LEAST_ALTERNATIVE = 0.01

internal data class Change(val start: Int, val end: Int, val replacement: String)

internal class Choice(probability: Double, val change: Change) {
    val confidence = confidence(probability)

    fun toEdit(text: String, automatic: Boolean): Edit =
        with(change) {
            Edit(start, end, text.substring(start, end), replacement, confidence, automatic)
        }
}

internal fun confidence(probability: Double): Double = round(probability * 1e4) / 1e4

/** The parts of a text that edits have claimed. */
internal class Taken {
    private val units = BitSet()

    fun add(start: Int, end: Int) = units.set(start, end)

    fun isFree(start: Int, end: Int): Boolean = (start until end).none(units::get)
}

internal fun choose(text: String, choices: List<Choice>): List<Edit> =
    buildList {
        val spans =
            choices
                .sortedByDescending { it.confidence }
                .distinctBy { it.change }
                .groupBy { it.change.start to it.change.end }
        val taken = Taken()
        for (ranked in spans.values) {
            val best = ranked[0].toEdit(text, automatic = true)
            if (!taken.isFree(best.start, best.end)) continue
            taken.add(best.start, best.end)
            if (best.replacement == best.original) continue
            val likely =
                ranked.drop(1).take(ALTERNATIVES).filter { it.confidence >= LEAST_ALTERNATIVE }
            add(best.copy(alternatives = likely.map { it.toEdit(text, automatic = false) }))
        }
    }

internal fun applyEdits(text: String, edits: List<Edit>): Correction {
    val ordered = edits.sortedBy { it.start }
    val corrected = StringBuilder()
    var done = 0
    for (edit in ordered) {
        corrected.append(text, done, edit.start).append(edit.replacement)
        done = edit.end
    }
    return Correction(corrected.append(text, done, text.length).toString(), ordered)
}
