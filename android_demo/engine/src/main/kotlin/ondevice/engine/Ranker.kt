package ondevice.engine

import kotlin.math.exp
import ondevice.engine.tables.Tensor
import ondevice.engine.tables.Tensors

/**
 * The probability that each option of a site is right, and that the text already is. What is left of
 * 1 is the probability that it is wrong and no option mends it.
 */
internal class Ranking(val chances: List<Double>, val alreadyRight: Double) {
    val best = chances.max()

    /**
     * The best option's share of what is at stake. To swap one wrong text for another does [misfire]
     * times the harm of spoiling a right one. At 1, this is the option's probability.
     */
    fun safety(misfire: Double): Double {
        val harm = alreadyRight + misfire * (1 - best - alreadyRight)
        return confidence(best / (best + harm))
    }
}

/**
 * Stage 3: the mean of a few small perceptrons, in a softmax where leaving the text alone scores 0.
 * A second output, if there is one, is averaged over a site's options, and scores "none of these".
 */
internal class Ranker(tensors: Tensors, name: String) {
    private val members =
        List(tensors["$name.0.weight"].shape[0]) { member ->
            List(LAYERS) { Layer(tensors["$name.$it.weight"], tensors["$name.$it.bias"], member) }
        }

    /** [features] has a row for each option of one site. */
    fun rank(features: List<DoubleArray>): Ranking {
        val logits = features.map(::logits)
        val odds = logits.map { exp(it[0]) }
        val unmended =
            (1 until logits[0].size).sumOf { at -> exp(logits.sumOf { it[at] } / logits.size) }
        val right = 1 / (1 + odds.sum() + unmended)
        return Ranking(odds.map { it * right }, right)
    }

    private fun logits(row: DoubleArray): DoubleArray {
        val all = members.map { outputs(it, row) }
        return DoubleArray(all[0].size) { at ->
            minOf(all.sumOf { it[at] } / all.size, LARGEST_LOGIT)
        }
    }

    private fun outputs(layers: List<Layer>, row: DoubleArray): DoubleArray {
        var values = layers[0](row)
        for (layer in layers.subList(1, LAYERS)) {
            for (at in values.indices) values[at] = maxOf(values[at], 0.0)
            values = layer(values)
        }
        return values
    }

    /** One member's part of weights [members, inputs, outputs] and biases [members, 1, outputs]. */
    private class Layer(weight: Tensor, bias: Tensor, member: Int) {
        private val weights = Array(weight.shape[1]) { weight.row(member * weight.shape[1] + it) }
        private val biases = bias.row(member)

        operator fun invoke(inputs: DoubleArray): DoubleArray {
            check(inputs.size == weights.size) {
                "a ranker reads ${weights.size} features, not ${inputs.size}"
            }
            val outputs = biases.copyOf()
            for (index in inputs.indices) {
                val input = inputs[index]
                val row = weights[index]
                if (input != 0.0) for (at in outputs.indices) outputs[at] += input * row[at]
            }
            return outputs
        }

        private fun Tensor.row(index: Int) =
            shape[2].let { size -> DoubleArray(size) { real(index * size + it).toDouble() } }
    }

    private companion object {
        const val LAYERS = 3
        const val LARGEST_LOGIT = 30.0
    }
}
