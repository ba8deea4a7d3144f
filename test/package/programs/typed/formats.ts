import { stack, view, type View } from "restride";
import { npyHeader, openNpy, openSafetensors, readNpy, readSafetensors } from "restride/formats";
import { type Tensors, writeNpy, writeSafetensors } from "restride/formats";
import type { Store, StoredView } from "restride/stored";
import { typeOf } from "./expect.js";

declare const store: Store;
const floats = view(new Float32Array(4));

const file = writeNpy(stack([floats, floats]));
typeOf(file).is<Uint8Array<ArrayBuffer>>();
typeOf(npyHeader(floats)).is<Uint8Array<ArrayBuffer>>();
typeOf(readNpy(file)).is<View>();
typeOf(readNpy(file, { dtype: "int64", field: "when" })).is<View<"int64">>();
typeOf(await openNpy(store, { dtype: "float32" })).is<StoredView<"float32">>();
// @ts-expect-error Only `dtype` says what a file holds.
export const unchecked: View<"float32"> = readNpy(file);

const model = readSafetensors(writeSafetensors({ floats, bare: new Int8Array(1) }, { metadata: { format: "pt" } }));
typeOf(model).is<Tensors<View>>();
typeOf(model.tensor("bare")).is<View>();
typeOf(model.tensor("bare", { dtype: "int8" })).is<View<"int8">>();
typeOf((await openSafetensors(store)).tensor("bare", { dtype: "int8" })).is<StoredView<"int8">>();
// @ts-expect-error A stored view must be loaded first.
writeNpy(await openNpy(store));
