package ondevice.engine

/** The engine keeps the indexes of so many lists of the user's words. */
internal const val INDEXED_LISTS = 8

/** One list of the user's words. It is the key of its indexes, so it keeps its hash. */
internal class WordList(val words: Set<String>) {
    private val hash = words.hashCode()

    override fun hashCode(): Int = hash

    override fun equals(other: Any?): Boolean = other is WordList && words == other.words
}

internal data class Request(
    val before: String = "",
    val partial: Boolean = false,
    val lists: List<WordList> = emptyList(),
    val source: Source = Source.KEYBOARD,
) {
    val heard: Boolean
        get() = source == Source.ASR
}

/**
 * One place in a text, and the changes that might mend it, with a row of features for each. Few
 * doubts get far enough to need their changes spelt out.
 *
 * @param settled The ranking, if no ranker need be asked.
 */
internal class Doubt(
    val features: List<DoubleArray>,
    private val settled: Ranking? = null,
    val changes: () -> List<Change>,
) {
    fun ranking(ranker: Ranker): Ranking = settled ?: ranker.rank(features)

    /** The best change, and its rivals for the same span. */
    fun choices(ranking: Ranking): List<Choice> {
        val found = ranking.chances.zip(changes(), ::Choice)
        val (start, end) = found.maxBy { it.confidence }.change
        return found.filter { it.change.start == start && it.change.end == end }
    }
}

/** Stages 1 and 2: segment and propose. */
internal interface Doubter {
    fun doubts(text: String, request: Request): Sequence<Doubt>
}

/** What every language's pipeline shares: it raises doubts, which are ranked and applied here. */
internal class Pipeline(
    val doubter: Doubter,
    val rankers: Map<Source, Ranker>,
    private val thresholds: Map<Source, Double>,
    private val misfire: Double = 1.0,
) {
    /** [least] is a confidence, which replaces the source's threshold of safety. */
    fun edits(text: String, request: Request, least: Double?): List<Edit> {
        val threshold = least ?: thresholds.getValue(request.source)
        val ranker = rankers.getValue(request.source)
        val choices =
            doubter.doubts(text, request).flatMap { doubt ->
                val ranking = doubt.ranking(ranker)
                val safety = ranking.safety(if (least == null) misfire else 1.0)
                if (safety >= threshold) doubt.choices(ranking) else emptyList()
            }
        return choose(text, choices.toList())
    }
}
