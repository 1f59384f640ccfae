package ondevice.engine

import ondevice.engine.chinese.Alphabet
import ondevice.engine.chinese.Segment as ChineseSegment
import ondevice.engine.english.Segment as EnglishSegment
import ondevice.engine.tables.Tensors
import org.junit.Assert.assertTrue
import org.junit.Test

/**
 * Replays the vectors, stage by stage, so that the first test to fail names where the engines part.
 */
class ConformanceTest {
    private val corrector = Shipped.corrector

    @Test
    fun segments() {
        val alphabet =
            Alphabet(Tensors(Shipped.bundle(Language.CHINESE).file("tables.safetensors")))
        replay("segments", least = 500) { call ->
            val heard = call.source == Source.ASR
            call.languages.associate { language ->
                language.code to
                    when (language) {
                        Language.ENGLISH ->
                            EnglishSegment.sentences(call.text, heard).map { tokens ->
                                tokens.map { listOf(it.start, it.end, it.key, it.editable.toInt()) }
                            }
                        Language.CHINESE ->
                            ChineseSegment.sentences(call.text, alphabet, heard).map {
                                listOf(
                                    it.numbers.asList(),
                                    it.starts.asList(),
                                    it.own.first,
                                    it.own.last + 1,
                                )
                            }
                    }.toList()
            }
        }
    }

    @Test
    fun optionsFeaturesAndProbabilities() =
        replay("doubts", least = 500) { call ->
            val lists =
                if (call.words.isEmpty()) emptyList() else listOf(WordList(call.words.toSet()))
            val request = Request(call.before, call.partial, lists, call.source)
            call.languages
                .flatMap { language ->
                    val loaded = corrector.loaded(language)!!
                    listOf("usual" to loaded.usual, "own" to loaded.own).take(1 + lists.size).map {
                        (name, pipeline) ->
                        "${language.code} $name ${call.source.key}" to
                            doubts(pipeline, call, request)
                    }
                }
                .toMap()
        }

    @Test
    fun corrections() =
        replay("correction", least = 500) { call ->
            fun correct(words: Iterable<String>) =
                corrector.correct(
                    call.text,
                    call.source,
                    words,
                    call.before,
                    call.partial,
                    call.minConfidence,
                )
            val (text, edits) = correct(call.words)
            buildMap {
                put("text", text)
                if (edits.size > 1) {
                    put(
                        "after_undo",
                        correct(Vocabulary(call.words).apply { reject(edits[0]) }).text,
                    )
                }
                put("edits", edits.map(::record))
            }
        }

    @Test
    fun suggestions() =
        replay("suggestions", least = 300) {
            corrector.suggest(it.text, it.cursor, it.limit, it.words).map(::record)
        }

    private fun replay(stage: String, least: Int, run: (Call) -> Any) {
        val vectors = Vectors.of(stage)
        assertTrue(
            "only ${vectors.size} vectors",
            vectors.distinctBy { it.first.text }.size >= least,
        )
        val failures =
            vectors.mapNotNull { (call, python) ->
                Vectors.difference(python, json(run(call)))?.let { "$call\n  ${it.take(600)}" }
            }
        // A lone surrogate would cut the test runner's report short.
        val shown = failures.take(10).joinToString("\n").encodeToByteArray().decodeToString()
        assertTrue("${failures.size} of ${vectors.size} differ:\n$shown", failures.isEmpty())
    }

    /** Sorted as Python sorts them. */
    private fun doubts(pipeline: Pipeline, call: Call, request: Request) =
        pipeline.doubter
            .doubts(call.text, request)
            .map { doubt ->
                val ranking = doubt.ranking(pipeline.rankers.getValue(call.source))
                val options = doubt.changes().withIndex().sortedBy { sortKey(it.value) }
                options.joinToString("") { sortKey(it.value) } to
                    options.map { (at, change) ->
                        buildMap {
                            put("change", listOf(change.start, change.end, change.replacement))
                            put("confidence", ranking.chances[at])
                            put("already_right", ranking.alreadyRight)
                            if (call.withFeatures) put("features", doubt.features[at].asList())
                        }
                    }
            }
            .sortedBy { it.first }
            .map { it.second }
            .toList()

    private fun sortKey(change: Change) =
        with(change) { "${start.toChar()}${end.toChar()}$replacement\u0000" }

    private fun record(edit: Edit): Map<String, Any> =
        mapOf(
                "change" to listOf(edit.start, edit.end, edit.replacement),
                "confidence" to edit.confidence,
                "automatic" to edit.automatic,
                "neighbours" to listOfNotNull(edit.neighbours?.before, edit.neighbours?.after),
                "alternatives" to edit.alternatives.map(::record),
            )
            .filterValues { it != emptyList<Any>() }
}
