<?xml version="1.0"?>
<!-- Hadoop's shell does not start without a file of this name. This one is last on its class path. -->
<configuration/>
