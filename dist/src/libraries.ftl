<#-- A line for each library, for scripts/package. -->
<#list dependencyMap as entry>
<#assign library = entry.getKey()>
${library.groupId}|${library.artifactId}|${library.version}|${entry.getValue()?join("; ")}|${library.url!""}
</#list>
