package ondevice.engine.chinese

import ondevice.engine.WordList
import ondevice.engine.tables.Tensors

internal const val LONGEST_ENTRY = 12

/** How a typed character is like an entry's. */
internal enum class Way {
    EQUAL,
    SAME_SOUND,
    NEAR_SOUND,
    OTHER_READING,

    /** Or typed twice. */
    CONFUSED,
}

/** An entry that the tokens from [first] on may have been meant as. Each has one of [ways]. */
internal class Miss(val first: Int, val entry: String, val ways: List<Way>) {
    val tokens = first until first + ways.size
    val changed = tokens.filter { ways[it - first] != Way.EQUAL }
}

/** Finds the runs of characters that sound or look like the user's own words. */
internal class MissFinder(private val source: CandidateSource, tensors: Tensors) {
    private val readings = tensors["sounds.readings"]
    private val blurred = tensors["sounds.near"]

    inner class Index(list: WordList) {
        private val entries =
            list.words.map(::bare).distinct().filter { entry ->
                entry.length in 2..LONGEST_ENTRY && entry.all { nearSounds(it).any() }
            }
        val size = entries.size

        /** For two near sounds, each entry that has them side by side, and where. */
        val places = HashMap<Pair<Int, Int>, MutableList<Pair<String, Int>>>()

        init {
            for (entry in entries.sorted()) {
                for ((at, pair) in entry.map(::nearSounds).zipWithNext().withIndex()) {
                    for (a in pair.first) for (b in pair.second) places.getOrPut(
                        a to b,
                        ::ArrayList,
                    ) += entry to at
                }
            }
        }
    }

    /** [typed] has a character for each token. */
    fun misses(typed: String, indexes: List<Index>): List<Miss> {
        val places = LinkedHashSet<Pair<Int, String>>()
        val sounds = typed.map { nearSounds(it).firstOrNull() }
        for (at in 0 until typed.lastIndex) {
            val key = (sounds[at] ?: continue) to (sounds[at + 1] ?: continue)
            for ((entry, offset) in indexes.flatMap { it.places[key].orEmpty() }) {
                if (at - offset in 0..typed.length - entry.length) places += at - offset to entry
            }
        }
        return places.flatMap { (first, entry) ->
            listOfNotNull(mistyped(typed, first, entry), doubled(typed, first, entry))
        }
    }

    private fun mistyped(typed: String, first: Int, entry: String): Miss? {
        val ways = entry.mapIndexed { at, meant -> way(typed[first + at], meant) ?: return null }
        return Miss(first, entry, ways).takeIf { it.changed.any() }
    }

    private fun doubled(typed: String, first: Int, entry: String): Miss? {
        val extra =
            (2 until entry.length).firstOrNull {
                typed.startsWith(entry.take(it) + entry.drop(it - 1), first)
            } ?: return null
        val ways = List(entry.length + 1) { if (it == extra) Way.CONFUSED else Way.EQUAL }
        return Miss(first, entry, ways)
    }

    private fun way(typed: Char, meant: Char): Way? {
        if (typed == meant) return Way.EQUAL
        val groups = source.alphabet.groups
        val old = source.alphabet.number(typed)
        val new = source.alphabet.number(meant)
        val heard = nearSounds(typed)
        val said = nearSounds(meant)
        return when {
            heard.isEmpty() ||
                old == Mark.FOREIGN ||
                (groups[old] < 0 && groups[old] == groups[new]) -> null
            heard[0] == said[0] ->
                if (reading(typed, 0) == reading(meant, 0)) Way.SAME_SOUND else Way.NEAR_SOUND
            heard.any(said::contains) -> Way.OTHER_READING
            source.areConfused(old, new) -> Way.CONFUSED
            else -> null
        }
    }

    /** The first is that of the usual reading. */
    private fun nearSounds(character: Char): List<Int> {
        if (character !in COMMON_HAN) return emptyList()
        return List(readings.shape[1]) { reading(character, it) }
            .filter { it > 0 }
            .map { blurred[it] }
            .distinct()
    }

    private fun reading(character: Char, rank: Int) = readings[character - COMMON_HAN.first, rank]
}
