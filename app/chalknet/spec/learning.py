"""How a network learns: by the spec's rule, or not at all, and then why not."""

from chalknet.core.activations import ACTIVATIONS
from chalknet.core.corrections import CORRECTIONS
from chalknet.core.network import Network
from chalknet.refusals import Refusal


def _threshold_column(network: Network) -> int | None:
    return next((c for c, column in enumerate(network.columns) if ACTIVATIONS[column.activation].threshold), None)


def learning_of(network: Network, rule: str) -> str:
    """The rule; or "none" for a network that can only be walked forward."""
    if rule in CORRECTIONS and (network.recurrent or len(network.columns) > 1):
        raise Refusal("training.rule", "rule_needs_one_layer")
    if not network.has_targets or (rule == "backprop" and _threshold_column(network) is not None):
        return "none"
    return rule


def check_learns(network: Network) -> None:
    if network.learns:
        return
    if not network.has_targets:
        raise Refusal("data.targets", "no_targets")
    field = "network.activation" if network.recurrent else f"network.layers.{_threshold_column(network)}.activation"
    raise Refusal(field, "threshold_has_no_derivative")


def check_backpropagates(network: Network) -> None:
    check_learns(network)
    if not network.backpropagates:
        raise Refusal("training.rule", "rule_has_no_gradient")
