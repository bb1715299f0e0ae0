"""Writes the official a2a.proto and gRPC's error details as a FileDescriptorSet."""

import sys

from a2a.types import a2a_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc import error_details_pb2


def add(files, descriptor):
    for dependency in descriptor.dependencies:
        add(files, dependency)
    if all(file.name != descriptor.name for file in files):
        files.add().ParseFromString(descriptor.serialized_pb)


if __name__ == "__main__":
    descriptors = FileDescriptorSet()
    for module in (a2a_pb2, error_details_pb2):
        add(descriptors.file, module.DESCRIPTOR)
    sys.stdout.buffer.write(descriptors.SerializeToString())
