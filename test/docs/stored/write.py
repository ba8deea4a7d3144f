"""Writes the files beside it. They are from NumPy 2.5 and safetensors 0.8."""
import numpy as np
from safetensors.numpy import save_file

counting = np.arange(60).reshape(3, 4, 5)
np.save("row-major.npy", counting.astype("<f4"))
np.save("column-major-big.npy", np.asfortranarray(counting.astype(">i2")))
with open("version-2.npy", "wb") as file:
    np.lib.format.write_array(file, counting.astype("u1"), version=(2, 0))
np.save("text.npy", np.array(["a"]))
tensors = {"ids": np.arange(7), "weight": counting.astype("f4") / 4, "bias": np.array([1, -2], "f2")}
save_file(tensors, "model.safetensors", metadata={"format": "np"})
