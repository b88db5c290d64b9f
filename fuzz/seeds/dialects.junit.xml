<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="11" failures="3" errors="1">
  <testcase name="top"/>
  <testsuite name="shop.CartTest" tests="3" failures="0" errors="1" skipped="1">
    <properties><property name="java.version" value="21"/></properties>
    <testcase name="flaky" classname="shop.CartTest">
      <flakyFailure message="once"><stackTrace>at Cart.java:3</stackTrace></flakyFailure>
    </testcase>
    <testcase name="rerun" classname="shop.CartTest">
      <error type="IOException"><![CDATA[no <disk>]]></error>
      <rerunError message="again"/>
      <system-out>output</system-out>
    </testcase>
    <testcase name="ignored" classname="shop.CartTest"><skipped/></testcase>
    <system-err/>
  </testsuite>
  <testsuite name="outer" failures="1">
    <testsuite name="inner"><testcase name="nested" classname=""/></testsuite>
    <testcase name="after"><skipped/><failure message="in teardown"/></testcase>
  </testsuite>
  <testsuite name="attributes">
    <testcase name="run" status="run" result="completed"/>
    <testcase name="disabled" status="disabled"/>
    <testcase name="suppressed" status="run" result="suppressed"/>
    <testcase name="fail" status="FAILED"/>
    <testcase name="contradicted" status="passed"><failure/></testcase>
  </testsuite>
</testsuites>
