"""FANN's double-precision build (Debian's libfann2) as a peer. The loop over epochs and samples runs in its C."""

import ctypes as c
import ctypes.util
import weakref
from functools import cache

import numpy as np

# Name → (FANN's function, steepness). Its sigmoid is 1 / (1 + e^(−2·steepness·s)).
ACTIVATIONS = {"sigmoid": (3, 0.5), "tanh": (5, 1.0)}
INCREMENTAL, LINEAR_ERROR = 0, 0
CONNECTION = np.dtype([("source", np.uint32), ("target", np.uint32), ("weight", np.float64)])
ROW = c.POINTER(c.c_double)
FILL = c.CFUNCTYPE(None, c.c_uint, c.c_uint, c.c_uint, ROW, ROW)
PROTOTYPES = {
    "create_standard_array": (c.c_uint, c.c_void_p),
    "create_train_from_callback": (c.c_uint, c.c_uint, c.c_uint, FILL),
    "copy": (c.c_void_p,),
    "destroy": (c.c_void_p,),
    "destroy_train": (c.c_void_p,),
    "get_connection_array": (c.c_void_p, c.c_void_p),
    "set_weight_array": (c.c_void_p, c.c_void_p, c.c_uint),
    "set_activation_function_layer": (c.c_void_p, c.c_int, c.c_int),
    "set_activation_steepness_layer": (c.c_void_p, c.c_double, c.c_int),
    "set_training_algorithm": (c.c_void_p, c.c_int),
    "set_train_error_function": (c.c_void_p, c.c_int),
    "set_learning_rate": (c.c_void_p, c.c_float),
    "set_learning_momentum": (c.c_void_p, c.c_float),
    "train_on_data": (c.c_void_p, c.c_void_p, c.c_uint, c.c_uint, c.c_float),
}


@cache
def library():
    path = ctypes.util.find_library("doublefann")
    if path is None:
        raise SystemExit("FANN is not installed. On Debian: apt-get install libfann2")
    fann = c.CDLL(path)
    for name, arguments in PROTOTYPES.items():
        function = getattr(fann, f"fann_{name}")
        function.argtypes, function.restype = arguments, c.c_void_p
    return fann


def supports(problem):
    """FANN has no recurrent network, ReLU, mini-batch or Adam."""
    network, rule = problem.network, problem.rule
    known = all(column.activation in ACTIVATIONS for column in network.columns)
    return known and not network.recurrent and rule.batch == 1 and rule.optimiser == "sgd"


def trainer(problem, start):
    """A function from a number of epochs to the parameters that they lead to from `start`."""
    fann, network = library(), problem.network
    sizes = np.array([network.inputs, *(column.size for column in network.columns)], np.uint32)
    ann = fann.fann_create_standard_array(len(sizes), sizes.ctypes.data)
    for layer, column in enumerate(network.columns, 1):
        function, steepness = ACTIVATIONS[column.activation]
        fann.fann_set_activation_function_layer(ann, function, layer)
        fann.fann_set_activation_steepness_layer(ann, steepness, layer)

    # FANN lists links neuron by neuron, each one's bias last, as `incoming` does.
    neurons = range(network.inputs, network.units)
    order = np.array([link.parameter for unit in neurons for link in network.incoming(unit)])
    links = np.zeros(len(order), CONNECTION)
    fann.fann_get_connection_array(ann, links.ctypes.data)
    links["weight"] = start[order]
    fann.fann_set_weight_array(ann, links.ctypes.data, len(links))

    def fill(sample, inputs, outputs, x, d):
        np.ctypeslib.as_array(x, (inputs,))[:] = problem.x[sample]
        np.ctypeslib.as_array(d, (outputs,))[:] = problem.d[sample]

    data = fann.fann_create_train_from_callback(len(problem.x), network.inputs, network.outputs, FILL(fill))

    def train(epochs):
        copy = fann.fann_copy(ann)  # a copy does not keep all of the training settings
        fann.fann_set_training_algorithm(copy, INCREMENTAL)
        fann.fann_set_train_error_function(copy, LINEAR_ERROR)
        fann.fann_set_learning_rate(copy, problem.rule.rate)
        fann.fann_set_learning_momentum(copy, problem.rule.momentum)
        fann.fann_train_on_data(copy, data, epochs, 0, -1.0)  # no reports, and an error that is never reached
        fann.fann_get_connection_array(copy, links.ctypes.data)
        fann.fann_destroy(copy)
        parameters = np.empty(len(order))
        parameters[order] = links["weight"]
        return parameters

    weakref.finalize(train, fann.fann_destroy, ann)
    weakref.finalize(train, fann.fann_destroy_train, data)
    return train
